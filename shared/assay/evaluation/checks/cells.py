"""Checks as people type them into a spreadsheet's cell. One that could mean two things is refused."""

import re
from typing import Any

from assay.evaluation.cases import CODE_TYPES, short_form, type_name
from assay.evaluation.checks.base import CannotCheck
from assay.evaluation.checks.kinds import TYPES
from assay.evaluation.checks.structure import structured
from assay.files.documents import as_list

# These words are as likely to head a column of notes.
_PLAIN_WORDS = {"quote", "length", "turn", "conversation", "hand-offs"}
COLUMN_CHECKS = TYPES - {*CODE_TYPES, *_PLAIN_WORDS, "cost", "latency", "word-count", "factuality", "assert-set"}
_SECOND_CHECK = re.compile(rf"[,;] *((not-)?({'|'.join(sorted(COLUMN_CHECKS))})):")
_ONLY_IN_PROMPTFOO = re.compile(
    r"fn|eval|ruby|webhook|similar|levenshtein|bleu|gleu|meteor|pi|rouge-[lns]|perplexity(-score)?|g-eval"
    r"|classifier|moderation|guardrails|finish-reason|skill-used|trajectory|trace-[a-z-]+|context-[a-z]+"
    r"|(answer|conversation)-relevance|(agent|search)-rubric|model-graded-factuality"
    r"|(is|contains)-(html|sql|xml)|is-refusal|is-valid-[a-z-]+"
)
_ONE_TEXT = {"contains", "icontains", "starts-with", "regex", "equals", "tool-call"}
_LISTS = {"contains-any", "contains-all", "icontains-any", "icontains-all", "tool-call-f1"}
_IN_QUOTES = re.compile(r"""["'`“„‘«].*["'`”“’»]""", re.DOTALL)


def expectation(cell: str) -> dict[str, Any]:
    """A cell under `__expected`: `type: value`, or else the text that the reply must equal."""
    cell = cell.strip()
    if cell.startswith("file://") and ".py" in cell:
        return {"type": "python", "value": cell}
    if cell.startswith("file://") and re.search(r"\.[cm]?[jt]s(:\w+)?$", cell):
        return {"type": "javascript", "value": cell}
    cell = re.sub("^(fn|eval):", "javascript:", cell)
    fields = short_form(re.sub("^grade:", "llm-rubric:", cell))
    # Only promptfoo's own spelling counts, so that "Cost: $5" stays an answer.
    if fields and cell.startswith((fields["type"], "grade:")):
        name = fields["type"].removeprefix("not-")
        is_own_word = name in (*_PLAIN_WORDS, "expected", "criteria") and fields["value"] is None
        if (name in TYPES and not is_own_word) or _ONLY_IN_PROMPTFOO.fullmatch(name):
            # promptfoo looks for the marks too. Only under `not-` could that pass a reply by mistake.
            return _unambiguous(fields) if fields["type"].startswith("not-") else fields
    return {"type": "equals", "value": cell}


def checks_in(cell: Any) -> list[Any]:
    """A cell under `checks`: a list, also as JSON or YAML text, or one `type: value` on each line."""
    if isinstance(cell, str) and not cell.lstrip().startswith(("[", "{", "- ")):
        lines = [line for line in cell.splitlines() if line.strip()]
        return [_unambiguous(fields) if (fields := short_form(line)) else line for line in lines]
    return as_list(structured(cell))


def column_check(column: str, cell: Any) -> dict[str, Any]:
    """A cell under a check's own name."""
    return _unambiguous({"type": type_name(column), "value": cell.strip() if isinstance(cell, str) else cell})


def _unambiguous(fields: dict[str, Any]) -> dict[str, Any]:
    kind, value = fields["type"], fields["value"]
    name = kind.removeprefix("not-")
    if not isinstance(value, str) or name == "javascript":
        return fields
    if second := _SECOND_CHECK.search(value):
        raise CannotCheck(f"{second[1]} would be part of the value before it; put each check on a line of its own")
    if name in _LISTS and value.startswith("[") and value.endswith("]"):
        return fields | {"value": structured(value)}
    if name in _LISTS and "," not in value and not value.startswith('"') and re.search(r"\w *[;|] *\w", value):
        raise CannotCheck(f"{kind}: {value} would be one item; put commas between items, or double quotes around one")
    if _IN_QUOTES.fullmatch(value) and (name in _ONE_TEXT or (name in _LISTS and not value.startswith('"'))):
        advice = f"remove them, or look for them too with a regex such as [{value[0]}]…[{value[-1]}]"
        raise CannotCheck(f"{kind}: the quotation marks in {value} would be part of the value; {advice}")
    return fields
