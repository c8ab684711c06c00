"""The user's side of a conversation: a script, or a model whose faults are caught and counted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from assay.core.messages import Message
from assay.evaluation.results import SimulatorFault
from assay.evaluation.simulation.scenario import User
from assay.files.text import fence, prompt_file
from assay.llm.calls import Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.llm.schema import to_json

ATTEMPTS = 3
_ASKS_TO_CONFIRM = re.compile(
    r"\b(please|(can|could|do) you) confirm\b|\b(shall|should|may) I (proceed|go ahead)\b"
    r"|\b(like|want) (me )?to (proceed|go ahead)\b|\byes ?(/|or) ?no\b",
    re.IGNORECASE,
)
_SPEAKS_AS_AGENT = re.compile(
    r"^(assistant|agent):|\bhow (can|may) I (help|assist)( you| today|\?)|\banything else I can (help|assist|do for)\b"
    r"|\bI(['’]ve| have) (cancell?ed|processed|updated|refunded|booked) your (order|booking|refund|reservation)\b",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"\d{5,}|\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_ECHO_LENGTH = 40
_CORRECTIONS: dict[SimulatorFault, str] = {
    "swapped roles": "It spoke as the assistant. Speak only as the person.",
    "stopped at a confirmation": "It left while the assistant waits for a confirmation. Answer, and keep `done` false.",
    "invented a fact": "It gave a number or an address that the person does not know. Use only the facts given.",
    "said nothing": "It was empty, though the conversation is not over.",
}


class SimulatorFailed(Unusable):
    """The played user kept leaving its part. That says nothing of the agent."""

    def __init__(self, faults: list[SimulatorFault]) -> None:
        super().__init__(f"the simulated user {faults[-1]}, and {ATTEMPTS} tries gave no usable turn")
        self.faults = faults


class UserTurn(BaseModel):
    asked_to_confirm: bool = Field(
        description="Whether the assistant's last message waits for a yes or no to an action"
    )
    message: str = Field(description="What the person writes next")
    done: bool = Field(description="Whether this is the person's last message")


@dataclass
class SimulatedUser:
    """A model that plays one sees no tool call, and gives two prompts the same turns until their own words differ."""

    session: Session
    part: User
    sample: int
    scope: str
    faults: list[SimulatorFault] = field(default_factory=list)
    _done: bool = False

    def say(self, messages: Sequence[Message], turn_number: int) -> str | None:
        """The next message, or None when the user has left."""
        if script := self.part.script:
            return script[turn_number] if turn_number < len(script) else None
        if self.part.opening and turn_number == 0:
            return self.part.opening
        spoken = [each for each in messages if each.role in ("user", "assistant") and each.content.strip()]
        heard = spoken[-1].content if spoken and spoken[-1].role == "assistant" else ""
        if self._done and not _ASKS_TO_CONFIRM.search(heard):
            return None
        person = to_json(self.part.model_dump(exclude={"opening", "max_turns", "leaves_at_max_turns"}))
        conversation = "\n".join(to_json({each.role: each.content}) for each in spoken)
        correction = ""
        for attempt in range(1, ATTEMPTS + 1):
            request = Request(
                role="user",
                system=f"{prompt_file(__package__, 'user')}\n\n{fence('person', person)}",
                user=fence("conversation", conversation or "(It has not begun.)") + correction,
                max_tokens=4000,
                sample=self.sample,
                scope=self.scope,
            )
            turn = self.session.reply_as(request, UserTurn).value
            if (fault := _fault(turn, heard, f"{person}\n{conversation}")) is None:
                self._done = turn.done
                return turn.message.strip() or None
            self.faults.append(fault)
            correction = f"\n\nTry {attempt} could not be used. {_CORRECTIONS[fault]}"
        raise SimulatorFailed(self.faults)


def _fault(turn: UserTurn, heard: str, known: str) -> SimulatorFault | None:
    message = turn.message.strip()
    if _SPEAKS_AS_AGENT.search(message) or (len(message) > _ECHO_LENGTH and message == heard.strip()):
        return "swapped roles"
    if turn.done and (turn.asked_to_confirm or _ASKS_TO_CONFIRM.search(heard)):
        return "stopped at a confirmation"
    if not message and not (turn.done and heard):
        return "said nothing"
    if any(_bare(each) not in _bare(known) for each in _IDENTIFIER.findall(message)):
        return "invented a fact"
    return None


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
