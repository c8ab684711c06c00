"""How names and estimates are spelled, in every view and on every page alike."""

import json
import re
from collections.abc import Callable, Iterable

from assay.factory.gate.rules import shown
from assay.files.numerals import number, span
from assay.report.view import Text
from assay.warehouse.answers import ANSWERS

_NAMES = {
    "dissatisfied": "User dissatisfied",
    "confirmed": "Success confirmed",
    "review": "In review",
    "hr": "HR",
    "failed_successes": "Failed, of what went well",
    "fails_gate": "Fails the gate",
}
_BEGINS_WITH_ID = re.compile(r"\S*(?:\w[/_.@]\w|\w-\d)")
_UNITS = {"usd": "USD", "ms": "ms"}


def label(name: str) -> str:
    if name.startswith(ANSWERS):
        question, _, version = name.removeprefix(ANSWERS).partition("@")
        return label(question) + (f" (version {version})" if version not in ("", "1") else "")
    stem, _, last = name.rpartition("_")
    if stem and last in _UNITS:
        return f"{label(stem)} ({_UNITS[last]})"
    return _NAMES.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def labelled(names: Iterable[str]) -> dict[str, str]:
    return {name: label(name) for name in names}


def sentence(text: str) -> str:
    """An id or a file's name keeps its letters, since it may be typed or searched for."""
    return text if _BEGINS_WITH_ID.match(text) else text[:1].upper() + text[1:]


def abridged(text: str, limit: int) -> str:
    """Without its middle, since long names that begin alike differ at the end."""
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[len(text) - (limit - 1) // 2 :]}"


def minus(text: str) -> str:
    return text.replace("-", "−")


def estimate(value: float | None, interval: tuple[float, float] | None, spell: Callable[[float | None], str]) -> Text:
    return Text(spell(value), "strong", span(interval, spell) if interval else "")


def score(value: float | None) -> Text:
    """Out of 100. A page shades its cell."""
    return Text("–" if value is None else shown(value), "score")


def measure(value: bool | float | None) -> str:
    """One of a team's own metrics, whose scale is not known."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return number(value, ",.0f" if value is not None and abs(value) >= 100 else ".3g")


def pretty(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
