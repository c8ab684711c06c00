"""From a logged conversation to a case that can be rerun whole: its person, and what its tools returned."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from assay.core.messages import Message, ToolCall
from assay.core.turns import NO_RESULT
from assay.errors import AssayError
from assay.evaluation.cases import Case
from assay.evaluation.simulation.scenario import MAX_TURNS, ToolResult, User
from assay.evaluation.turns import turns
from assay.files.text import clip, fence, plural, prompt_file
from assay.insights.revalidation.cases import StoredCase
from assay.llm.calls import Request
from assay.llm.errors import Overflow, Rejected, Unusable
from assay.llm.gateway import Session, schema_of
from assay.llm.schema import to_json
from assay.parallel import in_order

_NUMBER = re.compile(r"\d(?:,?\d){2,}(?:\.\d+)?|\d+\.\d\d+")
_AGENT_CHARS = 2000
_SPARE_TURNS = 10


class Person(BaseModel):
    goal: str
    knows: list[str]
    style: str
    insists: list[str]


_UNKNOWN_PERSON = Person(goal="(not described yet)", knows=[], style="", insists=[])


def one_for_each_conversation(cases: Sequence[StoredCase]) -> list[StoredCase]:
    """A set that was built for single turns may have two of one conversation."""
    return list({each.ref.conversation_id: each for each in cases}.values())


def as_whole(session: Session | None, cases: Sequence[StoredCase], workers: int, notes: list[str]) -> list[StoredCase]:
    """Those whose person the author could describe. An estimate has no `session`, and describes nobody."""

    def one(each: StoredCase) -> StoredCase | Unusable:
        try:
            asked = session and session.reply_as(person_request(each), Person, partial(_check, each))
        except Unusable as error:
            return error
        return replace(each, whole=_whole_case(each, asked.value if asked else _UNKNOWN_PERSON))

    made = in_order(one, one_for_each_conversation(cases), workers)
    errors = [each for each in made if isinstance(each, Unusable)]
    if len(errors) == len(made):
        advice = "" if isinstance(errors[0], Rejected | Overflow) else "; try a stronger model"
        raise AssayError(f"the author described no conversation's person: {errors[0]}{advice}")
    if errors:
        lost, causes = plural(len(errors), "conversation"), "; ".join(sorted(set(map(_cause, errors))))
        notes.append(f"Left out: {lost} whose person the author could not describe ({causes}).")
    return [each for each in made if isinstance(each, StoredCase)]


def _cause(error: Unusable) -> str:
    """An error's own words may quote the person, and `forget` does not reach a result's notes."""
    if isinstance(error, Overflow):
        return "too long for the model"
    return "the provider rejected the request" if isinstance(error, Rejected) else "the model gave no usable reply"


def person_request(stored: StoredCase) -> Request:
    """The author reads only what the person could: no tool's result, no system prompt and no verdict."""
    spoken = [
        to_json({each.role: each.content if each.role == "user" else clip(each.content, _AGENT_CHARS)})
        for each in stored.conversation.messages
        if each.role in ("user", "assistant") and each.content.strip()
    ]
    return Request(
        role="author",
        system=prompt_file(__package__, "person"),
        user=fence("conversation", "\n".join(spoken)),
        schema=schema_of(Person),
        max_tokens=4000,
        scope=stored.for_test().replies,
    )


def _whole_case(stored: StoredCase, person: Person) -> Case:
    messages = stored.conversation.messages
    said = [each.content for each in turns(messages) if each.role == "user"]
    user = User(opening=_opening(messages), **person.model_dump())
    user.max_turns = min(max(user.max_turns, len(said) + _SPARE_TURNS), MAX_TURNS)
    case = Case(user=user, tools=stored.case.tools or None, known_tools=stored.case.known_tools)
    own = {"tool_results": _tool_results(messages), "group": stored.case.group, "source": stored.ref.id}
    return case.model_copy(update=own)


def _opening(messages: Sequence[Message]) -> str:
    """All that the person wrote before the agent first answered."""
    first = next(at for at, each in enumerate(messages) if each.role == "user" and each.content.strip())
    end = next((at for at in range(first, len(messages)) if messages[at].role == "assistant"), len(messages))
    return "\n\n".join(each.content for each in messages[first:end] if each.role == "user")


def _tool_results(messages: Sequence[Message]) -> list[ToolResult]:
    found: list[ToolResult] = []
    calls: dict[str | None, ToolCall] = {}
    for turn in turns(messages):
        calls |= {call.id: call for call in turn.tool_calls}
        if turn.role == "tool" and turn.content != NO_RESULT:
            call, result = calls[turn.tool_call_id], turn.content
            found.append(ToolResult(name=call.name, arguments=call.arguments, result=result, is_error=turn.is_error))
    return found


def _numbers(text: str) -> list[str]:
    """Of three digits or more, as codes and prices are. Smaller ones recur by chance."""
    return [re.sub(r",|\.0+$", "", each) for each in _NUMBER.findall(text)]


def _check(stored: StoredCase, person: Person) -> None:
    """A number is the person's only if they wrote it before the agent did."""
    spoken = [each for each in stored.conversation.messages if each.role in ("user", "assistant")]
    first_said_by = {number: each.role for each in reversed(spoken) for number in _numbers(each.content)}
    described = "\n".join([person.goal, *person.knows, *person.insists, person.style])
    if foreign := [each for each in dict.fromkeys(_numbers(described)) if first_said_by.get(each) != "user"]:
        raise ValueError(f"the person did not bring {', '.join(foreign)} to the conversation, so leave that out")
    _whole_case(stored, person)
