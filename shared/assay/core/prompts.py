"""A whole prompt: all that an application sends to a model, apart from its user's input.

Applications import this, so it uses the standard library only. pydantic reads and writes these classes as fields.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

Schema = dict[str, Any]
"""A JSON Schema."""

ABSENT = "(not provided)"
PLACEHOLDER = re.compile(r"\{\{([^\W\d]\w*)\}\}")


def as_text(value: Any) -> str:
    return ABSENT if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def fill(template: str, values: Mapping[str, Any]) -> str:
    """Only `{{name}}` is special. Other braces are text, and a value is never expanded again."""
    return PLACEHOLDER.sub(lambda match: as_text(values.get(match[1])), template)


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    description: str = ""
    parameters: Schema = field(default_factory=lambda: {"type": "object", "properties": {}})

    def identity(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


@dataclass(frozen=True, kw_only=True)
class Prompt:
    system: str = ""
    messages: list[dict[str, str]] = field(default_factory=list)
    """The fixed turns between `system` and `template`, each a `role` and its `content`."""
    template: str | None = None
    """The user's turn. A chat prompt has none, since a conversation follows it."""
    inputs: dict[str, bool] = field(default_factory=dict)
    """The placeholders, and whether each is required."""
    tools: list[Tool] = field(default_factory=list)
    output_schema: Schema | None = None
    """None for free text."""
    model: str | None = None
    effort: str | None = None
    max_tokens: int | None = None
    """These three are left to the runner's settings where they are None."""

    def filled(self, values: Mapping[str, Any]) -> tuple[str, list[dict[str, str]]]:
        """The system prompt and the turns, as both a test and an application send them. No turn is empty."""
        if self.template is None and not self.inputs:  # A logged prompt may hold braces that are no placeholder.
            return self.system, self.messages
        turns = [*self.messages, {"role": "user", "content": self.template}] if self.template else self.messages
        return fill(self.system, values).strip(), [
            {"role": turn["role"], "content": fill(turn["content"], values).strip() or ABSENT} for turn in turns
        ]

    @property
    def text(self) -> str:
        """Its words as one text, for a judge or a diff."""
        if not (self.system or self.messages or self.tools):
            return self.template or ""
        parts = [f"[system]\n{self.system}"] if self.system else []
        parts += [f"[tool {tool.name}]\n{tool.description}\n{as_text(tool.parameters)}" for tool in self.tools]
        parts += [f"[{turn['role']}]\n{turn['content']}" for turn in self.messages]
        return "\n\n".join(parts if self.template is None else [*parts, f"[user]\n{self.template}"])

    def identity(self) -> dict[str, Any]:
        """What makes it this prompt and no other. A field enters only when it is set."""
        given = asdict(self)
        return {each.name: given[each.name] for each in fields(Prompt) if given[each.name]}


@dataclass(frozen=True)
class PromptRef:
    """One version in the registry."""

    id: str
    version: int

    def __str__(self) -> str:
        return f"{self.id}@{self.version}"

    @classmethod
    def parse(cls, label: str | None) -> Self | None:
        """From a label such as `support/faq@3`; None for any other text."""
        match = re.fullmatch(r"(\S+)@(\d{1,9})", (label or "").strip())
        return cls(match[1].lower(), int(match[2])) if match else None
