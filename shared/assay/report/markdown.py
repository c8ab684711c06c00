"""A summary short enough for a pull request's comment. It quotes no conversation."""

import re
from collections.abc import Iterator, Sequence

from assay.experiments.results import PRIMARY
from assay.factory.gate import shown
from assay.factory.summary import SMALL_MODEL
from assay.files.text import one_line, plural, printable
from assay.insights import history
from assay.report.attention import Need
from assay.report.conversations import Judged
from assay.report.experiments import Tested
from assay.report.factory import ItemRow
from assay.report.wording import label, share

_LISTED = 10


def code(text: str) -> str:
    """Others' text as a code span, the one place where Markdown makes no link, image, HTML or @mention of it."""
    line = printable(one_line(text, 200))
    ticks = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line or not line else f"`{line}`"


def summary(needs: list[Need], rows: list[ItemRow], judged: Judged | None, tested: list[Tested]) -> Iterator[str]:
    """Its lines."""
    yield from ("## Assay", "")
    for need in needs:
        names = ", ".join(code(name) for name, _ in need.names[:_LISTED])
        rest = f" and {len(need.names) - _LISTED:,} more" if len(need.names) > _LISTED else ""
        yield f"- **{need.title}.** {need.advice} {names}{rest}".rstrip()
    if not needs:
        yield "Nothing needs a person."
    if rows:
        yield from _factory(rows)
    if judged:
        yield from _conversations(judged)
    for each in tested[:_LISTED]:
        if report := each.report:
            yield from ("", f"### Experiment {code(report.id)}, {report.state}", "")
            yield from _first(
                [f"- {code(one.variant)}: **{label(one.action)}.** {one.evidence}" for one in report.recommendations]
            )
            yield from (f"- Warning: {code(warning.message)}" for warning in report.warnings[:_LISTED])
            if each.small_model:
                yield from ("", history.SMALL_MODEL)
    if len(tested) > _LISTED:
        yield from ("", f"The report has {plural(len(tested) - _LISTED, 'more experiment')}.")


def _factory(rows: list[ItemRow]) -> Iterator[str]:
    yield from ("", "### Factory", "", f"{sum(row.passed for row in rows):,} of {plural(len(rows), 'item')} promoted.")
    lines = []
    for row in rows:
        if not row.passed:
            score = "" if row.outcome.overall is None else f", overall {shown(row.outcome.overall)}"
            why = f": {code('; '.join(row.outcome.reasons))}" if row.outcome.reasons else ""
            lines.append(f"- {code(row.outcome.id)} ({row.state}{score}){why}")
    yield from ["", *_first(lines)] if lines else []
    if any(row.outcome.small_model for row in rows):
        yield from ("", SMALL_MODEL)


def _conversations(judged: Judged) -> Iterator[str]:
    rates = judged.rates
    yield from ("", "### Conversations", "")
    yield (
        f"{rates.judged:,} of {rates.conversations:,} judged by version {code(judged.judge.version)}; "
        f"{rates.pending:,} pending, {rates.unjudged:,} unjudged."
    )
    yield from ("", "| Signal | Rate | Of judged |", "| --- | ---: | ---: |")
    for signal in PRIMARY:
        found = rates.signals[signal]
        yield f"| {label(signal)} | {share(found, rates.judged)} | {found:,} of {rates.judged:,} |"
    if judged.judge.provider == "local":
        yield from ("", history.SMALL_MODEL)


def _first(lines: Sequence[str]) -> list[str]:
    if len(lines) <= _LISTED:
        return list(lines)
    return [*lines[:_LISTED], f"- and {len(lines) - _LISTED:,} more, in the report"]
