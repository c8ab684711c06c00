"""The filters of the list of conversations, as an address spells them, and its search."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import get_args

from assay.conversations.judging.models import SIGNALS, JudgeVersion, TaskOutcome, Verdict
from assay.conversations.judging.rates import flags, shown_as
from assay.conversations.judging.scopes import Scope
from assay.conversations.questions.saved import SavedQuestions
from assay.errors import InputError
from assay.files.numerals import when
from assay.files.text import printable
from assay.report.addresses import as_filter, cohort_filter
from assay.report.site import Site
from assay.report.wording import label

SCOPE = ("since", "until", "outcome", "cohort", "surface", "model", "prompt", "topic", "user")
"""The filters that say which conversations a rate is of. `show` and `q` then choose among those."""


def asked_for(query: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    return {name: value for name in names if (value := query.get(name, "").strip())}


def verdict_filter(site: Site, judge: JudgeVersion, asked: Mapping[str, str]) -> Scope:
    choices = site.choices(judge)

    def stored(name: str, values: Iterable[str]) -> str | None:
        return next((each for each in values if as_filter(each) == asked.get(name)), asked.get(name))

    cohort = {}
    if wanted := asked.get("cohort"):
        typed = (wanted.partition(":")[0], wanted.partition(":")[2])
        cohort = dict([next((pair for pair in choices.cohorts if cohort_filter(*pair) == wanted), typed)])
    since, until = days(asked)
    return Scope(
        judge,
        since=since,
        until=until,
        cohort=cohort,
        surface=stored("surface", choices.surfaces),
        model=stored("model", choices.models),
        prompt_version=stored("prompt", choices.prompt_versions),
        topic=site.topic_name(topic) if (topic := stored("topic", choices.topics)) else None,
        user_id=asked.get("user"),
        outcome=asked.get("outcome"),
        show=asked.get("show"),
    )


def days(asked: Mapping[str, str]) -> tuple[datetime | None, datetime | None]:
    """From the start of the first day to the end of the last, in UTC."""

    def midnight(name: str, later: int) -> datetime | None:
        if not (text := asked.get(name)):
            return None
        try:
            return datetime.combine(date.fromisoformat(text) + timedelta(days=later), time(), UTC)
        except (ValueError, OverflowError):
            raise InputError(f"{name}: {text[:40]!r} is not a date; write it as 2026-12-20") from None

    return midnight("since", 0), midnight("until", 1)


def options(site: Site, judge: JudgeVersion, *, has_outcomes: bool) -> dict[str, dict[str, str]]:
    """For each filter, its values and their words."""
    choices, questions = site.choices(judge), SavedQuestions(site.runtime.items).wordings(judge.prompt_id)
    shown = [name for name in (*SIGNALS, *judge.dimensions, *questions) if name not in judge.not_checked]
    others = {"minor": "A minor finding", "judged": "Judged", "pending": "Pending", "unjudged": "Unjudged"}
    return {
        "show": {"flagged": "Any major finding"} | {name: label(name) for name in shown} | others,
        "outcome": {name: label(name) for name in get_args(TaskOutcome)} if has_outcomes else {},
        "cohort": {cohort_filter(*pair): ": ".join(pair) for pair in sorted(choices.cohorts)},
        "surface": {as_filter(name): name for name in sorted(choices.surfaces)},
        "topic": {as_filter(site.topic_in_address(name)): name for name in sorted(choices.topics)},
        "model": {as_filter(name): name for name in sorted(choices.models)},
        "prompt": {as_filter(name): name for name in sorted(choices.prompt_versions)},
    }


def tags(verdict: Verdict, topic_names: Mapping[str, str]) -> list[str]:
    """Every filter that a verdict passes, for the static report, which filters in the browser."""
    values = {
        "outcome": verdict.outcome,
        "surface": verdict.surface,
        "model": verdict.model,
        "prompt": verdict.prompt_version,
        "topic": topic_names.get(verdict.topic_id or ""),
        "user": verdict.user_id,
    }
    return [
        *(f"show={name}" for name in shown_as(verdict)),
        *(f"cohort={cohort_filter(*pair)}" for pair in verdict.assignments.items()),
        *(f"{name}={as_filter(value)}" for name, value in values.items() if value),
    ]


def terms(text: str) -> list[str]:
    """A pasted quote brings its quotation marks and line breaks along. report.js splits alike."""
    return [term for term in re.split(r"""[\s"'“”‘’…]+""", text.lower()) if term]


def about(verdict: Verdict) -> str:
    """The last line of a row."""
    cohorts = [f"{name}: {variant}" for name, variant in verdict.assignments.items()]
    named = [verdict.conversation_id] if verdict.goal else []
    return " · ".join(filter(None, [when(verdict.timestamp), *cohorts, verdict.surface, verdict.model, *named]))


def searchable(verdict: Verdict) -> str:
    """A search finds a conversation by anything that its row shows."""
    words = [verdict.conversation_id, verdict.goal, about(verdict), verdict.reason, *map(label, flags(verdict))]
    words.append(verdict.outcome and f"goal outcome {verdict.outcome}")
    for each in (*verdict.findings, *verdict.minor):
        words += [f"{label(each.dimension)}.", each.dimension, each.summary, each.quote, each.rule]
    if verdict.confirmation:
        words += [f"{label('confirmed')}.", verdict.confirmation.quote]
    return printable(" ".join(filter(None, words))).lower()
