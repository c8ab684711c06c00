"""promptfoo's templates are Nunjucks. Each renders here to the text that Nunjucks gives, or is refused."""

import os
import re
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from jinja2 import TemplateError, nodes

from assay.evaluation.promptfoo.nunjucks.interpreter import Interpreter
from assay.evaluation.promptfoo.nunjucks.syntax import parse
from assay.evaluation.promptfoo.nunjucks.values import NotPortable
from assay.evaluation.targets import Unsupported
from assay.files.documents import map_texts

Variables = Mapping[str, Any]

_TAG = re.compile(r"\{[{%#]")
_FIRST_NAME = re.compile(r"(?:\{\{-?|\{%-? *(?:if|for [\w, ]{1,80} in)) *(\w+)")
_UNCLOSED = re.compile(r"(\{%[^%\n]*|\{\{[^}\n]*|\{#[^#\n]*)$", re.MULTILINE)


def render(text: str, variables: Variables) -> str:
    if not _TAG.search(text):
        return text
    try:
        return Interpreter(variables).text_of(parse(text).body)
    except (NotPortable, TemplateError, ValueError, ArithmeticError, RecursionError) as error:
        raise Unsupported(f"a template cannot be rendered as promptfoo would: {error}") from None


def render_prompt(text: str, variables: Variables) -> str:
    """To promptfoo, a prompt or a variable with a tag that its line does not close is no template."""
    return text if _UNCLOSED.search(text) and "endraw" not in text else render(text, variables)


def render_within(value: Any, variables: Variables) -> Any:
    return map_texts(value, lambda text: render(text, variables))


def with_env(variables: Variables, env: Any) -> Variables:
    """A template's `env` is the config's, over the process's."""
    own = render_within(env, {"env": os.environ}) if isinstance(env, dict) else {}
    return {"env": ChainMap(own, os.environ), **variables}


def resolved(variables: dict[str, Any], env: Any) -> dict[str, Any]:
    """A variable may refer to others, and to `env`. One that refers to anything else is plain text."""
    for _ in range(5):
        before = variables
        variables = {
            name: render_prompt(value, with_env(before, env)) if _refers_to(value, {"env", *before} - {name}) else value
            for name, value in before.items()
        }
        if variables == before:
            break
    return variables


def _refers_to(value: Any, names: set[str]) -> bool:
    if not (isinstance(value, str) and _TAG.search(value)):
        return False
    try:
        used = list(parse(value).find_all(nodes.Name))
    except (NotPortable, TemplateError, RecursionError):
        # If it is meant as a template, rendering it says why it cannot be.
        return not names.isdisjoint(_FIRST_NAME.findall(value))
    own = {"loop", "range", *(each.name for each in used if each.ctx != "load")}
    return {each.name for each in used} <= names | own
