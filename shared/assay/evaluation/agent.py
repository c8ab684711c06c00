"""A team's own agent, as a command or an HTTP service that is given a conversation and answers with the next turn.

Only a service that was given `--agent` makes one. No job input can name a command, so no state machine can run one.
"""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from assay.core.messages import ToolCall
from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.evaluation.programs import SECONDS, Service, command_line, is_url
from assay.evaluation.results import Output
from assay.evaluation.turns import conversation_fields
from assay.files.documents import problems
from assay.llm.calls import Reply, Request, Usage
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.ports import load_blob, store_once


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
        """`command` may be a URL. Turns are stored under `version`, since Assay cannot see when the code changes."""
        self._service = Service(runtime.settings.call_timeout) if is_url(command) else None
        self._arguments = [command] if self._service else command_line(command, "--agent")
        self._blobs, self._version = runtime.blobs, version
        self._timeout = runtime.settings.call_timeout or SECONDS

    def reply(self, request: Request, context: dict[str, Any], conversation: object = None) -> Reply:
        """`context` holds the messages and the tools. `conversation` is the same for all the turns of one."""
        settings = {"system_prompt": request.system, "model": request.model, "effort": request.effort}
        given = settings | context
        identity = digest(self._version, settings, conversation or context, request.sample)
        if conversation:  # An agent that keeps its own history must be sent every turn of each conversation.
            given["conversation_id"] = identity
        key = f"{request.scope}/{digest(self._arguments, self._version, given, request.sample)}.json"
        stored = load_blob(self._blobs, key, Reply)
        return stored or store_once(self._blobs, key, self._turn(json.dumps(given | {"conversation_id": identity})))

    def _printed(self, given: str) -> str:
        if self._service:
            headers = {"content-type": "application/json"}
            return self._service.send("POST", self._arguments[0], content=given, headers=headers).text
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
        return ran.stdout

    def _turn(self, given: str) -> Reply:
        started = time.monotonic()
        printed = self._printed(given)
        try:
            turn = _AgentTurn.model_validate_json(printed)
        except ValidationError as error:
            if error.errors()[0]["loc"]:
                raise Unusable(f"the agent's JSON does not fit: {problems(error)[0]}") from None
            turn = _AgentTurn()
        if not turn.model_fields_set & {"content", "tool_calls"}:
            turn = _AgentTurn(content=printed)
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
            "input": case.input if case.user else case.given(request.tools),
        }
        if case.user:
            conversation = [case.user, case.tool_results, case.input, case.messages[0], context["tools"]]
            return Output.of(self.agent.reply(request, context, conversation))
        if case.recorded:  # The agent knows its own tools, and takes its own log as it is.
            own = request.tools if case.tools is None else case.tools
            context = conversation_fields(case.messages, own)
        return Output.of(self.agent.reply(request, context))

    def calls(self, case: Case, sample: int) -> list[Request]:
        return []
