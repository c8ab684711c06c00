"""promptfoo's templates are Nunjucks, which is Jinja for JavaScript. This is Jinja with JavaScript's values."""

import json
import os
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jinja2 import ChainableUndefined, Template, TemplateError, Undefined, meta
from jinja2.runtime import LoopContext
from jinja2.sandbox import SandboxedEnvironment

from assay.evaluation.checks.base import as_text
from assay.evaluation.suites import Unsupported

_TAG = re.compile(r"\{[{%#]")
_UNCLOSED = re.compile(r"(\{%[^%\n]*|\{\{[^}\n]*|\{#[^#\n]*)$", re.MULTILINE)


class _Nunjucks(SandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Keys and `length` only. Python's own attributes would turn `order.items` into a method."""
        if isinstance(obj, LoopContext):
            return super().getattr(obj, attribute)
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]
        return len(obj) if attribute == "length" and isinstance(obj, str | list) else self.undefined(name=attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        return self.getattr(obj, argument) if isinstance(argument, str) else super().getitem(obj, argument)


def _printed(value: Any) -> str:
    if value is None or isinstance(value, Undefined):
        return ""
    return ",".join(map(_printed, value)) if isinstance(value, list) else as_text(value)


def _dump(value: Any, spaces: int | None = None) -> str:
    return json.dumps(value, indent=spaces, ensure_ascii=False, separators=None if spaces else (",", ":"))


_ENGINE = _Nunjucks(keep_trailing_newline=True, undefined=ChainableUndefined, finalize=_printed)
_ENGINE.filters |= {"dump": _dump, "load": json.loads}


@lru_cache(maxsize=256)
def _compiled(text: str) -> Template:
    return _ENGINE.from_string(text)


def render(text: str, variables: Mapping[str, Any]) -> str:
    """As in promptfoo, an unknown variable is empty, and text with a tag that is never closed is no template."""
    if not _TAG.search(text) or (_UNCLOSED.search(text) and "endraw" not in text):
        return text
    try:
        return _compiled(text).render({"env": os.environ, **variables})
    except (TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise Unsupported(f"a template cannot be rendered: {error}") from None


def render_within(value: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return [render_within(each, variables) for each in value]
    if isinstance(value, dict):
        return {name: render_within(each, variables) for name, each in value.items()}
    return render(value, variables) if isinstance(value, str) else value


def resolved(variables: dict[str, Any]) -> dict[str, Any]:
    """A variable may refer to others. One that refers to anything else is plain text."""
    for _ in range(5):
        before = variables
        variables = {
            name: render(value, before) if _refers_to(value, before.keys() - {name}) else value
            for name, value in before.items()
        }
        if variables == before:
            break
    return variables


def _refers_to(value: Any, names: set[str]) -> bool:
    try:
        is_template = isinstance(value, str) and bool(_TAG.search(value))
        return is_template and meta.find_undeclared_variables(_ENGINE.parse(value)) <= names
    except (TemplateError, RecursionError):
        return False
