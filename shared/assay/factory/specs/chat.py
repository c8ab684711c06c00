"""The parts of a prompt besides its template: a system prompt, earlier messages and tools."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from assay.core.fields import Typed
from assay.core.prompts import Prompt, Tool
from assay.files.text import snake_case
from assay.settings import AnyCase


def _joined(content: Any) -> Any:
    """The APIs also take a list of text blocks."""
    if isinstance(content, list) and all(isinstance(block, dict) and "text" in block for block in content):
        return "\n\n".join(str(block["text"]) for block in content)
    return content


PromptText = Annotated[str, Field(min_length=1, max_length=1_000_000), BeforeValidator(_joined)]
SystemText = Annotated[
    str, StringConstraints(strip_whitespace=False, pattern=r"\S", max_length=1_000_000), BeforeValidator(_joined)
]
"""It keeps the space around it, so that a logged one can be sent as it was."""


class PromptMessage(Typed):
    role: Annotated[Literal["system", "user", "assistant"], AnyCase]
    content: PromptText


def _as_either_api_takes_it(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    given = value["function"] if isinstance(value.get("function"), dict) else value
    ignored = {"strict", "cache_control", *(["type"] if given.get("type") in ("function", "custom") else [])}
    fields = {snake_case(key): each for key, each in given.items() if key not in ignored and each is not None}
    return {"parameters" if key == "input_schema" else key: each for key, each in fields.items()}


def _callable(tool: Tool) -> Tool:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool.name):
        raise ValueError("name: should be up to 64 letters, digits, - and _")
    if tool.parameters.get("type") != "object":
        raise ValueError("parameters: should be a JSON Schema with `type: object`")
    return tool


ToolDefinition = Annotated[Tool, BeforeValidator(_as_either_api_takes_it), AfterValidator(_callable)]


def prompt_of(
    system: str | None, messages: Sequence[PromptMessage], template: str | None, tools: Sequence[Tool] = ()
) -> Prompt:
    turns = [{"role": each.role, "content": each.content} for each in messages]
    return Prompt(system=system or "", messages=turns, template=template, tools=list(tools))
