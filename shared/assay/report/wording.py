"""How figures, names and addresses are spelled, on every page alike."""

import json
import re
from datetime import datetime
from urllib.parse import urlencode

from assay.conversations.judging.verdicts import conversation_key
from assay.records import digest

_NAMES = {"dissatisfied": "User dissatisfied", "hr": "HR", "failed_successes": "Failed, of successes"}


def label(name: str) -> str:
    return _NAMES.get(name) or name.replace("_", " ").capitalize()


def number(value: float | None, spec: str = ",") -> str:
    return "–" if value is None else format(value, spec).replace("-", "−")


def percent(rate: float | None) -> str:
    return number(rate, ".1%")


def share(count: int, of: int) -> str:
    return percent(count / of if of else None)


def points(change: float | None) -> str:
    return number(None if change is None else change * 100, "+.1f")


def when(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def pretty(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


def slug(name: str) -> str:
    """A file name that a person can recognise, and that differs for different names on any file system."""
    return f"{re.sub('[^a-z0-9]+', '-', name.lower())[:60].strip('-') or 'x'}-{digest(name)[:8]}"


def item_page(item_id: str) -> str:
    return f"items/{slug(item_id)}.html"


def experiment_page(name: str) -> str:
    return f"experiments/{slug(name)}.html"


def transcript_page(conversation_id: str, judge_version: str | None, message: int | None = None) -> str:
    place = {"c": conversation_key(conversation_id), "judge": judge_version, "m": message}
    return f"transcript.html#{urlencode({name: value for name, value in place.items() if value is not None})}"


def cohort_filter(experiment: str, variant: str) -> str:
    return json.dumps([experiment, variant], separators=(",", ":"))
