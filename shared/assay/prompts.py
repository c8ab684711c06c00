"""Promoted prompts, for an application. It uses the standard library only, and boto3 for an s3:// address."""

import json
import math
import re
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from assay.errors import AssayError, InputError
from assay.published import PublishedDocument

DOCUMENT = "prompts.json"
DOCUMENT_FORMAT = 1
VERSION_HEADER = "assay-prompt-version"
ABSENT = "(not provided)"
PLACEHOLDER = re.compile(r"\{\{([^\W\d]\w*)\}\}")


def as_text(value: Any) -> str:
    return ABSENT if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def fill(template: str, values: Mapping[str, Any]) -> str:
    """Only `{{name}}` is special. Other braces are text, and a value is never expanded again."""
    return PLACEHOLDER.sub(lambda match: as_text(values.get(match[1])), template)


def fill_message(template: str, values: Mapping[str, Any]) -> str:
    """Providers refuse an empty message."""
    return fill(template, values).strip() or ABSENT


class Prompt(NamedTuple):
    """One version of a prompt, with the model and the limits that it was tested with."""

    id: str
    version: int
    model: str
    max_tokens: int
    effort: str | None
    system: str
    messages: list[dict[str, str]]
    inputs: dict[str, bool]
    """Whether each is required."""
    tools: list[dict[str, Any]]
    output_schema: dict[str, Any] | None
    """None for free text."""
    enforced_schema: dict[str, Any] | None
    """The part of the schema that a provider can enforce. Without one, the system prompt spells the schema out."""

    @property
    def label(self) -> str:
        """As in `support/faq@3`. Record it as the conversation's `prompt_version`."""
        return f"{self.id}@{self.version}"

    def render(self, /, **inputs: Any) -> dict[str, Any]:
        """The arguments of Anthropic's `messages.create`."""
        system, messages = self._filled(inputs)
        config: dict[str, Any] = {"effort": self.effort} if self.effort else {}
        if self.enforced_schema:
            config["format"] = {"type": "json_schema", "schema": self.enforced_schema}
        tools = [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
            for tool in self.tools
        ]
        return self._arguments(
            max_tokens=self.max_tokens, system=system, messages=messages, tools=tools, output_config=config
        )

    def render_openai(self, /, **inputs: Any) -> dict[str, Any]:
        """The arguments of OpenAI's `chat.completions.create`."""
        system, messages = self._filled(inputs)
        schema = {"name": "reply", "schema": self.enforced_schema, "strict": True}
        return self._arguments(
            max_completion_tokens=self.max_tokens,
            reasoning_effort=self.effort,
            messages=[{"role": "system", "content": system}, *messages] if system else messages,
            tools=[{"type": "function", "function": tool} for tool in self.tools],
            response_format={"type": "json_schema", "json_schema": schema} if self.enforced_schema else None,
        )

    def _filled(self, values: dict[str, Any]) -> tuple[str, list[dict[str, str]]]:
        faults = [f"takes no {name}" for name in values if name not in self.inputs]
        faults += [f"needs {name}" for name, required in self.inputs.items() if required and values.get(name) is None]
        if faults:
            raise InputError(f"{self.label} {' and '.join(faults)}. Its inputs are {', '.join(self.inputs)}")
        system = fill(self.system, values).strip()
        if self.output_schema and not self.enforced_schema:
            schema = json.dumps(self.output_schema, ensure_ascii=False, separators=(",", ":"))
            system += f"\n\nReply with one JSON object and nothing else. It must match this JSON Schema:\n{schema}"
        messages = [{"role": each["role"], "content": fill_message(each["content"], values)} for each in self.messages]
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

    def get(self, prompt_id: str) -> Prompt:
        """The current version. Call it for each request, so that a promotion or a rollback takes effect."""
        prompts, address = self._document.get(patient=True), self._document.address
        if prompts is None:
            cause = self._document.last_error or "it took too long"
            raise AssayError(f"{address} cannot be read: {cause}. `assay registry publish` writes it")
        if prompt := prompts.get(prompt_id.strip().lower()):
            return prompt
        raise InputError(f"{address} has no prompt {prompt_id}. It holds the promoted recipes of `assay registry list`")


def _parse(data: bytes) -> dict[str, Prompt]:
    """A document that cannot be rendered is refused here, so that it never replaces a good copy."""
    document = json.loads(data)
    if document["format_version"] > DOCUMENT_FORMAT:
        raise ValueError("a newer Assay published it; upgrade prompt-assay")
    prompts = {}
    for name, fields in document["prompts"].items():
        prompts[name] = prompt = Prompt(*(fields[field] for field in Prompt._fields))
        prompt.render(**dict.fromkeys(prompt.inputs, ""))
    return prompts
