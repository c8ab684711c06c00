"""Prompt templates. Only `{{name}}` is special; other braces are text, and a value is never expanded again."""

import re
from collections.abc import Mapping
from typing import Any

from assay.factory.fields import SpecField
from assay.files.text import did_you_mean
from assay.llm.schema import to_json

ABSENT = "(not provided)"
_PLACEHOLDER = re.compile(r"\{\{([^\W\d]\w*)\}\}")
_SPACED = re.compile(r"\{\{\s*([^\W\d]\w*)\s*\}\}")


def render(template: str, values: Mapping[str, Any]) -> str:
    return _PLACEHOLDER.sub(lambda match: as_text(values.get(match[1])), template)


def split(template: str) -> list[str]:
    """Text and placeholder names by turns, starting with text."""
    return _PLACEHOLDER.split(template)


def as_text(value: Any) -> str:
    return ABSENT if value is None else value if isinstance(value, str) else to_json(value)


def mismatches(template: str, inputs: list[SpecField]) -> list[str]:
    """How a template and its inputs disagree. It may leave out an optional input."""
    used, names = set(_PLACEHOLDER.findall(template)), [field.name for field in inputs]
    faults = [f"{{{{{name}}}}} is not an input{did_you_mean(name, names)}" for name in sorted(used - set(names))]
    for field in inputs:
        if field.name not in used and field.name in _SPACED.findall(template):
            faults.append(f"write {{{{{field.name}}}}} without spaces inside the braces")
        elif field.name not in used and field.required:
            faults.append(f"the input {field.name} needs a placeholder, {{{{{field.name}}}}}")
    return faults


def completed(template: str, inputs: list[SpecField]) -> str:
    """A model's template with its placeholders spelt exactly, and a labelled one for each input that it left out."""
    template = _SPACED.sub(r"{{\1}}", template.strip())
    missing = [field.name for field in inputs if field.name not in _PLACEHOLDER.findall(template)]
    return "\n\n".join([template, *(f"<{name}>\n{{{{{name}}}}}\n</{name}>" for name in missing)])
