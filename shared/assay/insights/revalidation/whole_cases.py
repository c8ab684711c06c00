"""From a logged conversation to a case that can be rerun whole: its person, and what its tools returned."""

import re
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from assay.core.messages import Message, ToolCall
from assay.core.turns import NO_RESULT
from assay.evaluation.cases import Case
from assay.evaluation.simulation.scenario import ToolResult, User
from assay.evaluation.turns import turns
from assay.files.text import clip, fence, prompt_file
from assay.insights.revalidation.cases import StoredCase
from assay.llm.calls import Request
from assay.llm.errors import Unusable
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


def whole_cases(session: Session, stored: Sequence[StoredCase], workers: int) -> list[Case | Unusable]:
    """In order, with no checks. The error stands where the author gave no usable description of the person."""

    def one(each: StoredCase) -> Case | Unusable:
        check = partial(_check, each, _own_numbers(each.conversation.messages))
        try:
            return whole_case(each, session.reply_as(person_request(each), Person, check).value)
        except Unusable as error:
            return error

    return list(in_order(one, stored, workers))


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


def whole_case(stored: StoredCase, person: Person) -> Case:
    messages = stored.conversation.messages
    said = [each.content for each in turns(messages) if each.role == "user"]
    user = User(opening=_opening(messages), **person.model_dump())
    user.max_turns = min(max(user.max_turns, len(said) + _SPARE_TURNS), 100)
    fields = {"messages": [], "recorded": None, "user": user, "tool_results": _tool_results(messages)}
    return stored.for_test().model_copy(update=fields | {"tools": stored.case.tools or None})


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
            call = calls[turn.tool_call_id]
            found.append(
                ToolResult(name=call.name, arguments=call.arguments, result=turn.content, is_error=turn.is_error)
            )
    return found


def _own_numbers(messages: Sequence[Message]) -> set[str]:
    """Those that the person wrote before the agent did."""
    first_said: dict[str, str] = {}
    for message in messages:
        for number in _numbers(message.content) if message.role in ("user", "assistant") else []:
            first_said.setdefault(number, message.role)
    return {number for number, role in first_said.items() if role == "user"}


def _numbers(text: str) -> list[str]:
    """Of three digits or more, as codes and prices are. Smaller ones recur by chance."""
    return [re.sub(r",|\.0+$", "", each) for each in _NUMBER.findall(text)]


def _check(stored: StoredCase, own_numbers: set[str], person: Person) -> None:
    described = "\n".join([person.goal, *person.knows, *person.insists, person.style])
    if foreign := [each for each in dict.fromkeys(_numbers(described)) if each not in own_numbers]:
        raise ValueError(f"the person did not bring {', '.join(foreign)} to the conversation, so leave that out")
    whole_case(stored, person)
