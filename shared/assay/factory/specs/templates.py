"""How a prompt's placeholders and its inputs fit together. `assay.prompts` fills them in."""

import re

from assay.core.fields import SpecField
from assay.core.prompts import PLACEHOLDER
from assay.files.text import did_you_mean

_SPACED = re.compile(r"\{\{\s*([^\W\d]\w*)\s*\}\}")
_MEANT_AS_ONE = re.compile(r"\{\{ *\w[\w .|-]{0,60}\}\}")


def placeholders(text: str) -> list[str]:
    return list(dict.fromkeys(PLACEHOLDER.findall(text)))


def misspelt_placeholder(text: str) -> str | None:
    """Such as `{{order-id}}` or `{{user.name}}`, which would reach the model as it is."""
    return next((each for each in _MEANT_AS_ONE.findall(text) if not PLACEHOLDER.fullmatch(each)), None)


def without_spaces(text: str) -> str:
    """`{{ name }}` as `{{name}}`."""
    return _SPACED.sub(r"{{\1}}", text)


def mismatches(text: str, inputs: list[SpecField]) -> list[str]:
    """How a prompt and its inputs disagree. It may leave out an optional input."""
    used, names = set(placeholders(text)), [field.name for field in inputs]
    faults = [f"{{{{{name}}}}} is not an input{did_you_mean(name, names)}" for name in sorted(used - set(names))]
    for field in inputs:
        if field.name not in used and field.name in _SPACED.findall(text):
            faults.append(f"write {{{{{field.name}}}}} without spaces inside the braces")
        elif field.name not in used and field.required:
            faults.append(f"the input {field.name} needs a placeholder, {{{{{field.name}}}}}")
    return faults


def completed(template: str, inputs: list[SpecField], before: str = "") -> str:
    """A model's template with its placeholders spelt exactly, and a labelled one for each input that it left out.

    `before` is the rest of the prompt, which may hold some of them.
    """
    template = without_spaces(template.strip())
    used = placeholders(f"{before}\n{template}")
    missing = [field.name for field in inputs if field.name not in used]
    return "\n\n".join([template, *(f"<{name}>\n{{{{{name}}}}}\n</{name}>" for name in missing)])
