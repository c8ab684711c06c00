"""The state of a whole store, for a pull request's comment. It quotes no conversation."""

from assay.factory.gate.rules import shown
from assay.files.text import one_line, plural
from assay.jobs.results import SMALL_MODEL
from assay.report.attention import Need, needs
from assay.report.conversations import current_rates
from assay.report.experiments import experiment_rows
from assay.report.factory import ItemRow, item_rows
from assay.report.site import Site
from assay.report.view import Bullets, Line, Section, Text, View, first
from assay.report.views import conversations, experiments

_LISTED = 10


def summary(site: Site) -> View:
    yield Bullets("", list(map(_need, needs(site)))) if needs(site) else "Nothing needs a person."
    if item_rows(site):
        yield Section("Factory", list(_factory(item_rows(site))))
    for scope, rates in current_rates(site):
        yield Section("Conversations", list(conversations.rates(rates, scope.judge, scope.title(len(site.scopes)))))
    for each in experiment_rows(site)[:_LISTED]:
        if report := each.report:
            advice = [*experiments.advice(report), *([SMALL_MODEL] if each.small_model else [])]
            yield Section(("Experiment ", Text(report.id, "name"), f", {report.state}"), advice)
    if rest := experiment_rows(site)[_LISTED:]:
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
