"""The parts of a prompt besides its template: a system prompt, earlier messages and tools."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator, model_validator

from assay.factory.fields import Typed
from assay.llm.schema import to_json
from assay.settings import AnyCase


def _joined(content: Any) -> Any:
    """The APIs also take a list of text blocks."""
    if isinstance(content, list) and all(isinstance(block, dict) and "text" in block for block in content):
        return "\n\n".join(str(block["text"]) for block in content)
    return content


PromptText = Annotated[str, Field(min_length=1, max_length=1_000_000), BeforeValidator(_joined)]


class PromptMessage(Typed):
    role: Annotated[Literal["system", "user", "assistant"], AnyCase]
    content: PromptText


class PromptTool(Typed):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    description: str = ""
    parameters: dict[str, Any] = {"type": "object", "properties": {}}

    @model_validator(mode="before")
    @classmethod
    def _as_either_api_takes_it(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        fields = value["function"] if isinstance(value.get("function"), dict) else value
        ignored = {"strict", "cache_control", *(["type"] if fields.get("type") in ("function", "custom") else [])}
        return {"parameters" if key == "input_schema" else key: fields[key] for key in fields if key not in ignored}

    @field_validator("parameters")
    @classmethod
    def _is_an_object_schema(cls, schema: dict[str, Any]) -> dict[str, Any]:
        if schema.get("type") != "object":
            raise ValueError("should be a JSON Schema with `type: object`")
        return schema


def whole_text(
    system: str | None, messages: Sequence[PromptMessage], template: str, tools: Sequence[PromptTool]
) -> str:
    """A prompt as one text, for a judge or a diff."""
    if not (system or messages or tools):
        return template
    parts = [f"[system]\n{system}"] if system else []
    parts += [f"[tool {tool.name}]\n{tool.description}\n{to_json(tool.parameters)}" for tool in tools]
    parts += [f"[{message.role}]\n{message.content}" for message in messages]
    return "\n\n".join([*parts, f"[user]\n{template}"])
