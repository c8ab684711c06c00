"""Live prompts and their experiments, for an application.

It uses the standard library only, and boto3 for an s3:// address.
"""

import math
import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from assay.core.assignment import PublishedSplit
from assay.core.prompts import Prompt, PromptRef, Tool
from assay.core.request_parts import claude_effort, for_responses_api, response_format, schema_instruction
from assay.core.turns import Fields, for_chat_completions, for_claude, offered_tools, well_formed
from assay.errors import AssayError, InputError
from assay.published import PublishedDocument

DOCUMENT = "prompts.json"
VERSION_HEADER = "assay-prompt-version"


@dataclass(frozen=True, kw_only=True)
class ServedPrompt(Prompt):
    """One version of a prompt, with the model and the limits that it was tested with."""

    id: str
    version: int
    enforced_schema: dict[str, Any] | None
    """The part of the schema that a provider can enforce. Without one, the system prompt spells the schema out."""
    experiment: str | None = None
    cohort: str | None = None
    """These two are set for a user who is in an experiment."""

    @property
    def label(self) -> str:
        """As in `support/faq@3`. Record it as the conversation's `prompt_version`."""
        return str(PromptRef(self.id, self.version))

    @property
    def assignments(self) -> dict[str, str]:
        """Record it in the conversation. It is empty for a user who is in no experiment."""
        return {self.experiment: self.cohort} if self.experiment and self.cohort else {}

    def render(self, history: Sequence[Any] = (), /, **inputs: Any) -> dict[str, Any]:
        """The arguments of Anthropic's `messages.create`. `history` is the conversation so far."""
        system, messages, tools = self._parts(history, inputs, _claude_messages)
        effort = claude_effort(self.model or "", self.effort)
        config: dict[str, Any] = {"effort": effort} if effort else {}
        if self.enforced_schema:
            config["format"] = {"type": "json_schema", "schema": self.enforced_schema}
        offered = [{"name": t.name, "description": t.description, "input_schema": t.parameters} for t in tools]
        return self._arguments(messages, max_tokens=self.max_tokens, system=system, tools=offered, output_config=config)

    def render_openai(self, history: Sequence[Any] = (), /, **inputs: Any) -> dict[str, Any]:
        """The arguments of OpenAI's `chat.completions.create`."""
        system, messages, tools = self._parts(history, inputs, lambda turns: list(map(for_chat_completions, turns)))
        return self._arguments(
            [{"role": "system", "content": system}, *messages] if system else messages,
            max_completion_tokens=self.max_tokens,
            reasoning_effort=self.effort,
            tools=[{"type": "function", "function": tool.identity()} for tool in tools],
            response_format=response_format(self.enforced_schema) if self.enforced_schema else None,
        )

    def render_openai_responses(self, history: Sequence[Any] = (), /, **inputs: Any) -> dict[str, Any]:
        """The arguments of OpenAI's `responses.create`."""
        return for_responses_api(self.render_openai(history, **inputs))

    def _parts(
        self, history: Sequence[Any], values: dict[str, Any], spell: Callable[[list[Fields]], list[Fields]]
    ) -> tuple[str, list[Any], list[Tool]]:
        """A history in Assay's own form goes as it does in a test. One in a provider's form goes untouched."""
        self._check(history, values)
        system, before = self.filled(values)
        if self.output_schema and not self.enforced_schema:
            system = "\n\n".join(filter(None, (system, schema_instruction(self.output_schema))))
        after = before[-1:] if self.template else []
        before = before[: len(before) - len(after)]
        if not all(map(_is_in_log_form, history)):
            return system, [*spell(before), *history, *spell(after)], self.tools
        if not history:
            return system, spell([*before, *after]), self.tools
        turns = well_formed([*before, *history, *after])
        called = (call["name"] for turn in turns for call in turn["tool_calls"])
        return system, spell(turns), offered_tools(self.tools, called)

    def _check(self, history: Sequence[Any], values: dict[str, Any]) -> None:
        if not isinstance(history, list | tuple) or any(isinstance(message, str) for message in history):
            raise InputError('the history is a list of messages, as in [{"role": "user", "content": "Hello"}]')
        faults = [f"takes no {name}" for name in values if name not in self.inputs]
        faults += [f"needs {name}" for name, required in self.inputs.items() if required and values.get(name) is None]
        if faults:
            known = f"Its inputs are {', '.join(self.inputs)}" if self.inputs else "Call `render(history)`"
            raise InputError(f"{self.label} {' and '.join(faults)}. {known}")
        if not (history or self.template):
            raise InputError(f"{self.label} is a chat prompt, so it needs the conversation: `render(history)`")

    def _arguments(self, messages: list[Any], **arguments: Any) -> dict[str, Any]:
        from urllib.parse import quote

        # A copy, since the caller may add to it while other threads use this prompt.
        given = deepcopy({name: value for name, value in arguments.items() if value})
        header = {VERSION_HEADER: quote(self.label, safe="/@")}
        return {"model": self.model, **given, "messages": messages, "extra_headers": header}


def _is_in_log_form(message: Any) -> bool:
    """Otherwise it has content blocks, OpenAI's tool calls, or is an SDK's own object."""
    return (
        isinstance(message, dict)
        and message.get("role") in ("user", "assistant", "tool", "system")
        and isinstance(message.get("content"), str | None)
        and all(isinstance(call, dict) and "name" in call for call in message.get("tool_calls") or ())
    )


def _claude_messages(turns: list[Fields]) -> list[Fields]:
    """A string is the API's short form of one text block."""
    messages = for_claude(turns)
    for message in messages:
        first, *others = message["content"]
        if first["type"] == "text" and not others:
            message["content"] = first["text"]
    return messages


class _Entry(NamedTuple):
    live: ServedPrompt
    split: PublishedSplit | None
    cohorts: dict[str, ServedPrompt]


class Prompts:
    """Keep one for the life of the process; it is safe to share between threads.

    `source` is a path, a URL or an s3:// address; by default, the document under ASSAY_HOME. It is read again in the
    background every `refresh` seconds. A request waits only while there is no copy at all, for at most `timeout`
    seconds. The last good copy is kept through any outage. `token` is the server's, by default `ASSAY_TOKEN`.
    """

    def __init__(
        self, source: str | Path | None = None, *, refresh: float = 30, timeout: float = 5, token: str | None = None
    ) -> None:
        # The two documents lie side by side, so one setting can serve this and ExperimentClient.
        address = re.sub(r"\bexperiments\.json$", DOCUMENT, str(source)) if source else None
        self._document = PublishedDocument(
            address, DOCUMENT, _parse, refresh=refresh, timeout=timeout, max_age=math.inf, token=token
        )

    def get(self, prompt_id: str, user_id: str | int | None = None) -> ServedPrompt:
        """The version of the user's cohort, or else the live one. Call it for each request."""
        entries, address = self._document.get(patient=True), self._document.address
        if entries is None:
            cause = self._document.last_error or "it took too long"
            raise AssayError(f"{address} cannot be read: {cause}. `assay registry publish` writes it")
        if (entry := entries.get(prompt_id.strip().lower())) is None:
            raise InputError(f"{address} has no prompt {prompt_id}. It holds the live prompts of `assay registry list`")
        cohort = entry.split.cohort_of(user_id) if entry.split and user_id is not None else None
        return entry.cohorts[cohort] if cohort else entry.live


def _parse(document: dict[str, Any]) -> dict[str, _Entry]:
    """A document that cannot be rendered is refused here, so that it never replaces a good copy."""
    return {name: _entry(given) for name, given in document["prompts"].items()}


def _entry(given: dict[str, Any]) -> _Entry:
    if not (experiment := given.get("experiment")):
        return _Entry(_prompt(given), None, {})
    cohorts = {each["name"]: _prompt(each["prompt"], experiment["id"], each["name"]) for each in experiment["variants"]}
    return _Entry(_prompt(given), PublishedSplit(experiment), cohorts)


def _prompt(given: dict[str, Any], experiment: str | None = None, cohort: str | None = None) -> ServedPrompt:
    turns = [{"role": turn["role"], "content": turn["content"]} for turn in given["messages"]]
    template = None if given.get("chat") else turns.pop()["content"]
    tools = [Tool(**tool) for tool in given["tools"]]
    own = {"messages": turns, "template": template, "tools": tools, "experiment": experiment, "cohort": cohort}
    known: dict[str, Any] = {each.name: (given | own)[each.name] for each in fields(ServedPrompt)}
    prompt = ServedPrompt(**known)
    prompt.render([{"role": "user", "content": "Hello"}], **dict.fromkeys(prompt.inputs, ""))
    return prompt
