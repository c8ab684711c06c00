"""The state of a whole store, for a pull request's comment. It quotes no conversation."""

from assay.factory.gate import shown
from assay.factory.summary import SMALL_MODEL
from assay.files.text import one_line, plural
from assay.insights import history
from assay.report.attention import Need
from assay.report.contents import Contents
from assay.report.factory import ItemRow
from assay.report.view import Bullets, Line, Section, Text, View, first
from assay.report.views import conversations, experiments

_LISTED = 10


def summary(needs: list[Need], contents: Contents) -> View:
    yield Bullets("", list(map(_need, needs))) if needs else "Nothing needs a person."
    if contents.items:
        yield Section("Factory", list(_factory(contents.items)))
    for judged in contents.every_judged:
        small = [history.SMALL_MODEL] if judged.judge.not_checked and judged.judge.provider == "local" else []
        yield Section("Conversations", [*conversations.rates(judged.rates, judged.judge, judged.title), *small])
    for each in contents.experiments[:_LISTED]:
        if report := each.report:
            advice = [*experiments.advice(report), *([history.SMALL_MODEL] if each.small_model else [])]
            yield Section(("Experiment ", Text(report.id, "name"), f", {report.state}"), advice)
    if rest := contents.experiments[_LISTED:]:
        yield f"The report has {plural(len(rest), 'more experiment')}."


def _need(need: Need) -> list[Line]:
    names = [piece for name, _ in need.names[:_LISTED] for piece in (", ", Text(name, "name"))][1:]
    rest = f" and {len(need.names) - _LISTED:,} more" if need.names[_LISTED:] else ""
    warnings = [("Warning: ", each) for each in need.warnings[:_LISTED]]
    return [(Text(f"{need.title}.", "strong"), " ", need.advice, " ", *names, rest), *warnings]


def _factory(rows: list[ItemRow]) -> View:
    yield f"{sum(row.entry is not None for row in rows):,} of {plural(len(rows), 'item')} promoted."
    lines: list[list[Line]] = []
    for row in rows:
        if draft := row.draft:
            score = "" if draft.overall is None else f", overall {shown(draft.overall)}"
            kept = f"; version {row.entry.current} stays live" if row.entry else ""
            why = [one_line("; ".join(draft.reasons))] if draft.reasons else []
            lines.append([Text(row.id, "name", f"{row.draft_state}{score}{kept}"), *why])
        elif row.entry and row.rolled_back:
            lines.append([Text(row.id, "name", f"rolled back to version {row.entry.current}")])
    yield Bullets("", first(lines, _LISTED, "the report"))
    if any(row.card.small_model for row in rows):
        yield SMALL_MODEL
