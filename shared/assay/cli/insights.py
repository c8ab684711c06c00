"""What `diagnose`, `revalidate` and `calibrate` share: how conversations are selected, and how a run ends."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.common import print_json, say
from assay.errors import InputError
from assay.files.text import plural
from assay.files.times import read_time

if TYPE_CHECKING:
    from assay.insights.history import InsightResult
    from assay.insights.selection import Selection
    from assay.llm.prices import Spend
    from assay.runtime import Runtime

Since = Annotated[str | None, typer.Option(metavar="WHEN", help="From a UTC date or time (2026-12-01), or an age: 7d.")]
Until = Annotated[str | None, typer.Option(metavar="WHEN", help="Up to this; a date includes its whole day.")]
CohortOption = Annotated[str | None, typer.Option(metavar="EXPERIMENT=VARIANT", help="Only one cohort.")]
Surface = Annotated[str | None, typer.Option(metavar="NAME", help="Only one surface.")]
JudgeVersionOption = Annotated[
    str | None, typer.Option(metavar="ID", help="The default is the one most recently used.")
]


def selection(
    since: str | None, until: str | None, cohort: str | None, surface: str | None, judge_version: str | None
) -> "Selection":
    from assay.insights.selection import Selection

    experiment, equals, variant = (cohort or "").partition("=")
    if cohort and not equals:
        raise InputError(f"--cohort {cohort}: write the experiment's id, then =, then the variant")
    chosen = Selection(
        since=_time("--since", since, whole_day=False),
        until=_time("--until", until, whole_day=True),
        cohort={experiment.strip(): variant.strip()} if cohort else {},
        surface=surface,
        judge_version=judge_version,
    )
    if chosen.since and chosen.until and chosen.since >= chosen.until:
        raise InputError("--since is not before --until; swap them")
    return chosen


def _time(option: str, text: str | None, *, whole_day: bool) -> datetime | None:
    if text is None:
        return None
    text = text.strip()
    if age := re.fullmatch(r"(\d{1,4})\s*(h|hours?|d|days?|w|weeks?)", text.lower()):
        return datetime.now(UTC) - timedelta(hours=int(age[1]) * {"h": 1, "d": 24, "w": 168}[age[2][0]])
    try:
        return read_time(text) + timedelta(days=whole_day and not re.search(r"\dT\d|:", text))
    except (ValueError, OverflowError) as error:
        advice = "write a date as 2026-12-01, a time as 2026-12-01T09:00, or an age as 7d"
        raise InputError(f"{option} {text}: {error}; {advice}") from None


def stored_prompt(runtime: "Runtime", path: Path | None) -> str | None:
    from assay.files.documents import read_text
    from assay.insights.inputs import PromptFile, put_input

    if path is None:
        return None
    if not (text := read_text(path, 1_000_000)).strip():
        raise InputError(f"{path}: is empty; it should hold the system prompt")
    return put_input(runtime.blobs, PromptFile(text=text))


def print_estimate(spend: "Spend", as_json: bool) -> None:
    from assay.llm.prices import dollars

    if as_json:
        print_json(spend)
    else:
        say(f"About {plural(spend.calls, 'model call')}, {dollars(spend.cost_usd)}. No model was called.")


def print_ending(result: "InsightResult") -> None:
    from assay.insights.history import SMALL_MODEL
    from assay.llm.prices import dollars

    say()
    for line in [*result.notes, *[SMALL_MODEL] * result.small_model]:
        say(line)
    say(f"Run {result.run_id}: {dollars(result.cost_usd)}.")


def one_line(text: str, limit: int = 200) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
