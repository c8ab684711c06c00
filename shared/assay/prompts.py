"""Promoted prompts, for an application. It uses the standard library only, and boto3 for an s3:// address."""

import json
import math
import re
from copy import deepcopy
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from assay.core.prompts import Prompt, PromptRef, Tool
from assay.core.request_parts import claude_effort, for_responses_api, response_format, schema_instruction
from assay.errors import AssayError, InputError
from assay.published import PublishedDocument

DOCUMENT = "prompts.json"
DOCUMENT_FORMAT = 1
VERSION_HEADER = "assay-prompt-version"


@dataclass(frozen=True, kw_only=True)
class ServedPrompt(Prompt):
    """One version of a prompt, with the model and the limits that it was tested with."""

    id: str
    version: int
    enforced_schema: dict[str, Any] | None
    """The part of the schema that a provider can enforce. Without one, the system prompt spells the schema out."""

    @property
    def label(self) -> str:
        """As in `support/faq@3`. Record it as the conversation's `prompt_version`."""
        return str(PromptRef(self.id, self.version))

    def render(self, /, **inputs: Any) -> dict[str, Any]:
        """The arguments of Anthropic's `messages.create`."""
        system, messages = self._checked(inputs)
        effort = claude_effort(self.model or "", self.effort)
        config: dict[str, Any] = {"effort": effort} if effort else {}
        if self.enforced_schema:
            config["format"] = {"type": "json_schema", "schema": self.enforced_schema}
        tools = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters} for tool in self.tools
        ]
        return self._arguments(
            max_tokens=self.max_tokens, system=system, messages=messages, tools=tools, output_config=config
        )

    def render_openai(self, /, **inputs: Any) -> dict[str, Any]:
        """The arguments of OpenAI's `chat.completions.create`."""
        system, messages = self._checked(inputs)
        return self._arguments(
            max_completion_tokens=self.max_tokens,
            reasoning_effort=self.effort,
            messages=[{"role": "system", "content": system}, *messages] if system else messages,
            tools=[{"type": "function", "function": tool.identity()} for tool in self.tools],
            response_format=response_format(self.enforced_schema) if self.enforced_schema else None,
        )

    def render_openai_responses(self, /, **inputs: Any) -> dict[str, Any]:
        """The arguments of OpenAI's `responses.create`."""
        return for_responses_api(self.render_openai(**inputs))

    def _checked(self, values: dict[str, Any]) -> tuple[str, list[dict[str, str]]]:
        faults = [f"takes no {name}" for name in values if name not in self.inputs]
        faults += [f"needs {name}" for name, required in self.inputs.items() if required and values.get(name) is None]
        if faults:
            raise InputError(f"{self.label} {' and '.join(faults)}. Its inputs are {', '.join(self.inputs)}")
        system, messages = self.filled(values)
        if self.output_schema and not self.enforced_schema:
            system += f"\n\n{schema_instruction(self.output_schema)}"
        return system.strip(), messages

    def _arguments(self, **arguments: Any) -> dict[str, Any]:
        from urllib.parse import quote

        # A copy, since the caller may add to it while other threads use this prompt.
        given = deepcopy({name: value for name, value in arguments.items() if value})
        return {"model": self.model, **given, "extra_headers": {VERSION_HEADER: quote(self.label, safe="/@")}}


class Prompts:
    """Keep one for the life of the process; it is safe to share between threads.

    `source` is a path, an https URL or an s3:// address; by default, the document under ASSAY_HOME. It is read again
    in the background every `refresh` seconds. A request waits only while there is no copy at all, for at most
    `timeout` seconds. The last good copy is kept through any outage.
    """

    def __init__(self, source: str | Path | None = None, *, refresh: float = 30, timeout: float = 5) -> None:
        # The two documents lie side by side, so one setting can serve this and ExperimentClient.
        address = re.sub(r"\bexperiments\.json$", DOCUMENT, str(source)) if source else None
        self._document = PublishedDocument(
            address, DOCUMENT, _parse, refresh=refresh, timeout=timeout, max_age=math.inf
        )

    def get(self, prompt_id: str) -> ServedPrompt:
        """The current version. Call it for each request, so that a promotion or a rollback takes effect."""
        prompts, address = self._document.get(patient=True), self._document.address
        if prompts is None:
            cause = self._document.last_error or "it took too long"
            raise AssayError(f"{address} cannot be read: {cause}. `assay registry publish` writes it")
        if prompt := prompts.get(prompt_id.strip().lower()):
            return prompt
        raise InputError(f"{address} has no prompt {prompt_id}. It holds the promoted recipes of `assay registry list`")


def _parse(data: bytes) -> dict[str, ServedPrompt]:
    """A document that cannot be rendered is refused here, so that it never replaces a good copy."""
    document = json.loads(data)
    if document["format_version"] > DOCUMENT_FORMAT:
        raise ValueError("a newer Assay published it; upgrade prompt-assay")
    prompts = {}
    for name, given in document["prompts"].items():
        known: dict[str, Any] = {
            each.name: given[each.name] for each in fields(ServedPrompt) if each.name != "template"
        }
        known["tools"] = [Tool(**tool) for tool in given["tools"]]
        prompts[name] = prompt = ServedPrompt(**known)
        prompt.render(**dict.fromkeys(prompt.inputs, ""))
    return prompts
