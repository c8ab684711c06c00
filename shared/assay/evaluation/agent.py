"""A team's own agent, as a command that reads a conversation and prints the next turn.

Only a service that was given `--agent` makes one. No job input can name a command, so no state machine can run one.
"""

import json
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from assay.core.messages import ToolCall
from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.evaluation.results import Output
from assay.evaluation.turns import conversation_fields
from assay.files.documents import problems
from assay.llm.calls import Reply, Request, Usage
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.ports import load_blob, store_once

_TIMEOUT = 600


class _AgentCall(BaseModel):
    name: str
    arguments: dict[str, Any] = {}


class _AgentTurn(BaseModel):
    content: str | None = None
    tool_calls: list[_AgentCall] | None = None
    usage: Usage = Usage()
    cost_usd: float | None = None


class CommandAgent:
    def __init__(self, runtime: Runtime, command: str, version: str) -> None:
        """Its turns are stored under `version`, since Assay cannot see when the command's code changes."""
        try:
            self._arguments = shlex.split(command)
        except ValueError as error:
            raise InputError(f"--agent: {error}; check its quotes") from None
        if not self._arguments or not shutil.which(self._arguments[0]):
            raise InputError(f"--agent: {command!r} does not start with a program that can be run; check its path")
        self._blobs, self._version = runtime.blobs, version
        self._timeout = runtime.settings.call_timeout or _TIMEOUT

    def reply(self, request: Request, context: dict[str, Any]) -> Reply:
        """`context` holds the messages and the tools."""
        given = {"system_prompt": request.system, "model": request.model, "effort": request.effort, **context}
        key = f"{request.scope}/{digest(self._arguments, self._version, given, request.sample)}.json"
        return load_blob(self._blobs, key, Reply) or store_once(self._blobs, key, self._run(json.dumps(given)))

    def _run(self, given: str) -> Reply:
        started = time.monotonic()
        try:
            ran = subprocess.run(
                self._arguments,
                input=given,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=self._timeout,
            )
        except subprocess.TimeoutExpired:
            raise Unusable(f"the agent took over {self._timeout:g} s; ASSAY_CALL_TIMEOUT allows more") from None
        except OSError as error:
            raise InputError(f"--agent: {self._arguments[0]}: {error.strerror}") from None
        if ran.returncode:
            raise Unusable(f"the agent ended with status {ran.returncode}: {ran.stderr.strip()[-300:]}")
        try:
            turn = _AgentTurn.model_validate_json(ran.stdout)
        except ValidationError as error:
            if error.errors()[0]["loc"]:
                raise Unusable(f"the agent's JSON does not fit: {problems(error)[0]}") from None
            turn = _AgentTurn()
        if not turn.model_fields_set & {"content", "tool_calls"}:
            turn = _AgentTurn(content=ran.stdout)
        return Reply(
            text=turn.content or "",
            tool_calls=[ToolCall(id="", **dict(call)) for call in turn.tool_calls or []],
            stop="complete",
            usage=turn.usage,
            cost_usd=turn.cost_usd,
            latency_ms=round((time.monotonic() - started) * 1000),
        )


@dataclass(frozen=True)
class AgentTarget:
    """The agent is given the prompt as Assay would send it, and the case's own input."""

    agent: CommandAgent
    request: Callable[[Case, int], Request]

    def run(self, session: Session, case: Case, sample: int) -> Output:
        request = self.request(case, sample)
        context: dict[str, Any] = {
            "messages": [turn.model_dump(exclude_defaults=True) | {"content": turn.content} for turn in request.turns],
            "tools": [tool.identity() for tool in request.tools],
            "input": case.given(request.tools),
        }
        if case.recorded:  # The agent knows its own tools, and takes its own log as it is.
            own = request.tools if case.tools is None else case.tools
            context = conversation_fields(case.messages, own)
        return Output.of(self.agent.reply(request, context))

    def calls(self, case: Case, sample: int) -> list[Request]:
        return []
