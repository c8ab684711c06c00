"""Answers the agent's tool calls: from the team's own tools, else from the recording, else from a model."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from pydantic import BaseModel, Field

from assay.core.messages import Message, ToolCall, ToolSource
from assay.core.prompts import Tool
from assay.evaluation.cases import Case
from assay.evaluation.checks.structure import same_json
from assay.evaluation.simulation.scenario import ToolResult
from assay.files.text import fence, prompt_file
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.llm.schema import to_json


class OwnTools(Protocol):
    """The team's own tools, in the state of one conversation."""

    definitions: list[Tool]

    def call(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        """A tool's own failure is a result. Raises `Unusable` when there is none."""

    def state(self) -> Any: ...


ToolProvider = Callable[[], AbstractContextManager[OwnTools]]
"""Starts them afresh, for one conversation."""


class Recording:
    """A result is served only while this conversation has changed what the recorded one had changed."""

    def __init__(self, results: Sequence[ToolResult]) -> None:
        self._results = results
        self._writes = [at for at, each in enumerate(results) if each.is_write and each.arguments is not None]
        self._made: set[int] = set()
        self._has_diverged = False

    def find(self, name: str, arguments: dict[str, Any]) -> ToolResult | None:
        for at in [] if self._has_diverged else self._matches(name, arguments):
            differing = self._made ^ {write for write in self._writes if write < at}
            if at in self._writes:  # Writes to different records may come in any order.
                differing = {other for other in differing if self._share_a_value(at, other)}
            if at not in self._made and not differing:
                return self._results[at]
        return next((each for each in self._results if each.name == name and each.arguments is None), None)

    def note(self, made: ToolResult) -> None:
        """Takes account of a call, whoever answered it."""
        matches = self._matches(made.name, made.arguments or {})
        unmade = [at for at in matches if at in self._writes and at not in self._made]
        if unmade and not made.is_error:
            self._made.add(unmade[0])
        elif made.is_write and not any(self._results[at].writes is False for at in matches):
            self._has_diverged = True

    def _share_a_value(self, first: int, second: int) -> bool:
        """Such as an order's id. Free text, such as a reason, names no record."""
        one, other = ((self._results[at].arguments or {}).values() for at in (first, second))
        return any(value in other for value in one if not (isinstance(value, str) and " " in value))

    def _matches(self, name: str, arguments: dict[str, Any]) -> list[int]:
        results = enumerate(self._results)
        return [at for at, each in results if each.name == name and same_json(arguments, each.arguments)]


class PlayedResult(BaseModel):
    result: str = Field(description="Exactly what the tool returns, as text")
    is_error: bool
    changes_state: bool
    source: Literal["derived", "invented"]


class Toolbox:
    """The tools of one conversation."""

    def __init__(self, session: Session, case: Case, own: OwnTools | None, sample: int) -> None:
        self._session, self._case, self._own, self._sample = session, case, own, sample
        self._recording = Recording(case.tool_results)
        self._calls: list[ToolResult] = []

    def answer(self, call: ToolCall) -> Message:
        arguments = call.arguments if isinstance(call.arguments, dict) else {}
        result, source = self._result(call.name, arguments)
        made = result.model_copy(update={"arguments": arguments})
        self._recording.note(made)
        self._calls.append(made)
        return Message(role="tool", tool_call_id=call.id, content=made.text, is_error=made.is_error, source=source)

    def _result(self, name: str, arguments: dict[str, Any]) -> tuple[ToolResult, ToolSource]:
        tool = next((each for each in self._case.tools or [] if each.name == name), None)
        if self._case.tools and tool is None:
            return ToolResult(name=name or "?", result=f"There is no tool named {name}.", is_error=True), "derived"
        if self._own and any(each.name == name for each in self._own.definitions):
            return self._own.call(name, arguments), "own"
        if recorded := self._recording.find(name, arguments):
            return recorded, "recorded"
        played = self._session.reply_as(self._request(tool or Tool(name=name), arguments), PlayedResult).value
        result = ToolResult(name=name, result=played.result, is_error=played.is_error, writes=played.changes_state)
        return result, played.source

    def _request(self, tool: Tool, arguments: dict[str, Any]) -> Request:
        asked = [
            fence("calls so far", _listed(self._calls)),
            fence("tool", to_json(tool.identity())),
            fence("call", to_json({"name": tool.name, "arguments": arguments})),
        ]
        system = f"{prompt_file(__package__, 'tool')}\n\n{fence('recording', _listed(self._case.tool_results))}"
        return Request(role="user", system=system, user="\n".join(asked), sample=self._sample, scope=self._case.replies)


def _listed(results: Sequence[ToolResult]) -> str:
    return "\n".join(each.model_dump_json(exclude={"writes"}) for each in results) or "(none)"
