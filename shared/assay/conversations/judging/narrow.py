"""The judge for a small model, which cannot fill in a rubric but can answer one narrow question.

Code asks about each thing that the user said, reads the probability of Yes, and takes the quote from the message.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assay.conversations.judging.models import DISSATISFACTION, Assessment, Finding, Quote
from assay.conversations.models import Conversation
from assay.core.messages import Message
from assay.files.text import clip, fence, prompt_file
from assay.llm.calls import STOP_REASONS, Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.settings import Endpoint, Role


@dataclass(frozen=True)
class NarrowQuestion:
    text: str
    threshold: float
    """The least probability of Yes, against No, that counts. It was set for Granite 3.3 2B."""
    prompts: tuple[str, ...]

    @property
    def system(self) -> str:
        return "\n\n".join(prompt_file("assay.conversations.judging", name) for name in self.prompts)


# Small changes of wording move the answers a lot, so measure any with benchmarks/local_judge.py. Asked whether the user
# is "frustrated with the assistant", the model also says Yes to anger at an airline.
COMPLAINT = NarrowQuestion("Is the user criticizing the assistant?", 0.3, ("narrow", "narrow_complaint"))
SUCCESS = NarrowQuestion("Does the user say that it worked or that the problem is solved?", 0.07, ("narrow",))

_METHOD = 1
"""Part of the judge version. Raise it when other passages would be asked about."""
_REPLY_CHARS = 300
_MOST_PASSAGES = 12
# At most 400 characters. It ends with the message if it can, or else with a line, a sentence or a word.
PASSAGE = re.compile(r"\S(?:.{0,399}\Z|.{100,398}\n|.{100,398}[.!?。！？](?![a-z0-9])|.{100,398}\s|.{399})", re.DOTALL)


@dataclass(frozen=True)
class _Exchange:
    reply: str
    """What the agent had last said or done."""
    message: int
    passages: list[str]

    @property
    def passages_read(self) -> list[str]:
        """A very long message is mostly pasted, and the person's own words stand before or after that."""
        half = _MOST_PASSAGES // 2
        return self.passages if len(self.passages) <= _MOST_PASSAGES else self.passages[:half] + self.passages[-half:]


def suits(endpoint: Endpoint) -> bool:
    """Whether this is the model that the questions were measured on. SmolLM2 answers them little better than chance."""
    return endpoint.provider == "local" and "granite-3.3-2b" in endpoint.model.lower()


class NarrowJudge:
    """It looks for complaints and confirmations, and at no dimension of the rubric."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.identity = ["narrow", _METHOD, *([it.system, it.text, it.threshold] for it in (COMPLAINT, SUCCESS))]

    def requests(self, conversation: Conversation, scope: str) -> list[Request]:
        return [
            self._request(exchange.reply, passage, question, scope)
            for exchange in _exchanges(conversation.messages)
            for passage in exchange.passages_read
            for question in (COMPLAINT, SUCCESS)
        ]

    def assess(self, session: Session, conversation: Conversation, scope: str) -> Assessment:
        def first_yes(exchange: _Exchange, question: NarrowQuestion) -> Quote | None:
            for passage in exchange.passages_read:
                request = self._request(exchange.reply, passage, question, scope)
                if probability_of_yes(session, request) >= question.threshold:
                    return Quote(message=exchange.message, quote=passage)
            return None

        exchanges = list(_exchanges(conversation.messages))
        found, calm = Assessment(), []
        for exchange in exchanges:
            if quote := first_yes(exchange, COMPLAINT):
                summary = "The user complained about the agent."
                found.findings.append(Finding(dimension=DISSATISFACTION, summary=summary, **dict(quote)))
            else:
                calm.append(exchange)
        # One question after the other, so that the server can keep the start of its prompt.
        found.confirmation = next(filter(None, (first_yes(exchange, SUCCESS) for exchange in reversed(calm))), None)
        # What was not read is not known to be clean.
        found.ambiguous = not found.findings and any(each.passages_read != each.passages for each in exchanges)
        return found

    def _request(self, reply: str, passage: str, question: NarrowQuestion, scope: str) -> Request:
        shown = f"{fence('assistant', reply)}\n{fence('user', passage)}"
        return yes_or_no("judge", self._endpoint, question.system, f"{shown}\n\n{question.text}", scope)


def _exchanges(messages: Sequence[Message]) -> Iterator[_Exchange]:
    """What a user says before the agent has done anything cannot be about its work."""
    reply = ""
    for number, message in enumerate(messages):
        if message.role == "assistant":
            calls = " ".join(f"[calls {call.name}]" for call in message.tool_calls)
            reply = clip(message.content.strip() or calls, _REPLY_CHARS) or reply
        elif message.role == "user" and reply:
            yield _Exchange(reply, number, [each.rstrip() for each in PASSAGE.findall(message.content)])


def yes_or_no(role: Role, endpoint: Endpoint, system: str, user: str, scope: str) -> Request:
    return Request(role=role, endpoint=endpoint, system=system, user=user, max_tokens=1, top_tokens=10, scope=scope)


def probability_of_yes(session: Session, request: Request) -> float:
    reply = session.reply(request)
    yes, no = (
        sum(chance for token, chance in reply.first_token.items() if token.strip().lower() == word)
        for word in ("yes", "no")
    )
    if yes + no < 0.1:
        raise Unusable("the judge answered neither Yes nor No" if reply.first_token else STOP_REASONS[reply.stop])
    return yes / (yes + no)
