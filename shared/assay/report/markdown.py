"""A summary short enough for a pull request's comment. It quotes no conversation."""

import re
from collections.abc import Iterator, Sequence

from assay.conversations.judging.screening import EVERYONE
from assay.experiments.decisions import Recommendation
from assay.experiments.results import PRIMARY
from assay.factory.gate import shown
from assay.factory.summary import SMALL_MODEL
from assay.files.text import one_line, plural, printable
from assay.insights import history
from assay.report.attention import Need
from assay.report.contents import Contents, Judged
from assay.report.factory import ItemRow
from assay.report.wording import label, percent, share

_LISTED = 10
_LONGEST = 1500


def code(text: str, limit: int = 200) -> str:
    """Others' text as a code span, the one place where Markdown makes no link, image, HTML or @mention of it."""
    line = printable(one_line(text, limit))
    ticks = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line or not line else f"`{line}`"


def summary(needs: list[Need], contents: Contents) -> Iterator[str]:
    """Its lines."""
    rows, judged, tested = contents.items, contents.judged, contents.experiments
    yield from ("## Assay", "")
    for need in needs:
        names = ", ".join(code(name) for name, _ in need.names[:_LISTED])
        rest = f" and {len(need.names) - _LISTED:,} more" if len(need.names) > _LISTED else ""
        yield f"- **{need.title}.** {need.advice} {names}{rest}".rstrip()
        yield from (f"  - Warning: {code(warning, _LONGEST)}" for warning in need.warnings[:_LISTED])
    if not needs:
        yield "Nothing needs a person."
    if rows:
        yield from _factory(rows)
    if judged:
        yield from _conversations(judged)
    for each in tested[:_LISTED]:
        if report := each.report:
            yield from ("", f"### Experiment {code(report.id)}, {report.state}", "")
            yield from _first([_recommendation(one) for one in report.recommendations])
            said = {warning for one in report.recommendations[:_LISTED] for warning in one.warnings}
            yield from _first([f"- Warning: {code(one.message)}" for one in report.warnings if one.message not in said])
            if each.small_model:
                yield from ("", history.SMALL_MODEL)
    if len(tested) > _LISTED:
        yield from ("", f"The report has {plural(len(tested) - _LISTED, 'more experiment')}.")


def _recommendation(each: Recommendation) -> str:
    """Its evidence names a team's own metrics, which are others' text."""
    head = f"- {code(each.variant)}: **{label(each.action)}.** {code(each.evidence, _LONGEST)}"
    return "\n".join([head, *(f"  - Warning: {code(warning, _LONGEST)}" for warning in each.warnings)])


def _factory(rows: list[ItemRow]) -> Iterator[str]:
    live = sum(row.entry is not None for row in rows)
    yield from ("", "### Factory", "", f"{live:,} of {plural(len(rows), 'item')} promoted.")
    lines = []
    for row in rows:
        if draft := row.draft:
            score = "" if draft.overall is None else f", overall {shown(draft.overall)}"
            kept = f"; version {row.entry.current} stays live" if row.entry else ""
            why = f": {code('; '.join(draft.reasons))}" if draft.reasons else ""
            lines.append(f"- {code(row.id)} ({row.draft_state}{score}{kept}){why}")
        elif row.entry and row.rolled_back:
            lines.append(f"- {code(row.id)} (rolled back to version {row.entry.current})")
    yield from ["", *_first(lines)] if lines else []
    if any(row.card.small_model for row in rows):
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
        found, of = rates.signals[signal], judged.checked(signal)
        counted = "not checked" if signal in judged.judge.not_checked else f"{found:,} of {of:,}"
        yield f"| {label(signal)} | {share(found, of)} | {counted} |"
    if screen := rates.screen.get(EVERYONE):
        corrected = (
            f"{label(signal).lower()} {percent(each.rate)} ({percent(each.interval[0])} to {percent(each.interval[1])})"
            for signal, each in screen.corrected.items()
        )
        yield from ("", f"Corrected for what the screening model misses: {', '.join(corrected)}.")
    if judged.judge.provider == "local":
        yield from ("", history.SMALL_MODEL)


def _first(lines: Sequence[str]) -> list[str]:
    if len(lines) <= _LISTED:
        return list(lines)
    return [*lines[:_LISTED], f"- and {len(lines) - _LISTED:,} more, in the report"]
