"""Each item of the factory as it stands: what is live, and any draft that is not."""

from dataclasses import dataclass
from functools import partial

from assay.errors import DamagedRecord
from assay.factory.gate.review import REVIEWS, Review
from assay.factory.outcomes import LAST_ERRORS, LATEST_OUTCOMES, ItemTrials, Outcome, read
from assay.factory.results import WORKFLOW_DIMENSIONS
from assay.factory.versions import Scorecard, Versions
from assay.insights.revalidation.results import RecipeResult
from assay.parallel import in_order
from assay.registry.models import RegistryEntry
from assay.report.revalidation import revalidations
from assay.report.site import Page, Site, read_once


@dataclass(frozen=True)
class ItemRow:
    id: str
    kind: str
    outcome: Outcome | None
    """Of the last run."""
    review: Review | None
    registered: RegistryEntry | None
    card: Scorecard
    """Of the live version, or else of the draft, or else of the newest version."""
    outdated: list[str]
    """For a live workflow, its recipes that have moved on since it was tested."""
    failed_rerun: tuple[str, RecipeResult] | None
    """The live version's last revalidation, with its run, if that failed."""
    later_error: Outcome | None = None
    """A run since `outcome` that could not be scored."""

    @property
    def entry(self) -> RegistryEntry | None:
        """Its entry in the registry, if a version is live."""
        return self.registered if self.registered and self.registered.current else None

    @property
    def draft(self) -> Outcome | None:
        """What waits in the review queue, or else a last run that promoted nothing."""
        if self.review and self.review.state == "open":
            return self.review.outcome
        return self.outcome if self.outcome and self.outcome.status != "promoted" else None

    @property
    def draft_state(self) -> str | None:
        if self.draft and self.review and self.review.outcome.evidence == self.draft.evidence:
            return "review" if self.review.state == "open" else self.review.state
        return self.draft.status if self.draft else None

    @property
    def last_run_state(self) -> str | None:
        """The last run's status, or what a person made of it."""
        if self.outcome is None:
            return None
        if self.review and self.review.state != "open" and self.review.outcome.evidence == self.outcome.evidence:
            return self.review.state
        return self.outcome.status

    @property
    def rolled_back(self) -> bool:
        return bool(
            self.entry and self.entry.history and self.entry.verb_of(self.entry.history[-1]) == "rolled back to"
        )

    @property
    def states(self) -> list[str]:
        holds = {
            "live": self.entry,
            "not_live": self.registered and not self.entry,
            "rolled_back": self.rolled_back,
            "no_longer_passes": self.failed_rerun,
            "to_retest": self.outdated,
            "error": self.last_run_state == "error" or self.later_error,
        }
        return list(dict.fromkeys([*(name for name, held in holds.items() if held), *filter(None, [self.draft_state])]))

    @property
    def needs_a_person(self) -> bool:
        return not {"review", "error", "no_longer_passes", "to_retest"}.isdisjoint(self.states)


@read_once
def item_rows(site: Site) -> list[ItemRow]:
    """Those that need a person first."""
    items, versions = site.runtime.items, Versions(site.runtime)
    queue = {review.outcome.id: review for review in REVIEWS.all(items)}
    entries = {entry.id: entry for entry in versions.registry.entries()}
    outcomes = {outcome.id: outcome for outcome in LATEST_OUTCOMES.all(items)}
    errors = {error.id: error for error in LAST_ERRORS.all(items)}
    latest: dict[tuple[str, int, str, str | None], tuple[str, RecipeResult]] = {}
    for run in revalidations(site).linked.values():
        for each in run.recipes:
            if each.status != "error":
                latest.setdefault((each.id, each.version, each.runner, each.effort), (run.run_id, each))
    # A pass on one runner says nothing of another.
    reruns = {key[:2]: found for key, found in reversed(latest.items()) if found[1].status == "no_longer_passes"}

    def row(item_id: str) -> ItemRow:
        entry, outcome = entries.get(item_id), outcomes.get(item_id)
        try:
            card = (
                _version_card(site, versions, entry)
                if entry and (entry.current or not outcome)
                else _draft_card(site, outcomes[item_id])
            )
        except DamagedRecord as error:
            site.unreadable.append(str(error))
            card = Scorecard(department=outcome.department if outcome else "")
        outdated = [name for name, number in card.pins.items() if name in entries and entries[name].current != number]
        kind, failed = (
            entry.kind if entry else outcomes[item_id].kind,
            entry and reruns.get((item_id, entry.current or 0)),
        )
        unscored = errors.get(item_id)
        later = unscored if unscored and outcome and unscored.at > outcome.at else None
        return ItemRow(item_id, kind, outcome, queue.get(item_id), entry, card, outdated, failed or None, later)

    rows = in_order(row, entries | outcomes, site.workers)
    return sorted(rows, key=lambda row: (not row.needs_a_person, row.draft_state != "review", row.id))


def _version_card(site: Site, versions: Versions, entry: RegistryEntry) -> Scorecard:
    number = entry.live_or_newest
    gate = entry.evidence.get(number, {}).get("gate")
    source = gate.source if gate else entry.specs.get(number, entry.versions[number - 1])
    return site.remember(f"live {entry.id}", source, lambda: versions.read(entry, number).scorecard)


def _draft_card(site: Site, outcome: Outcome) -> Scorecard:
    title = site.remember(f"draft {outcome.id}", outcome.evidence, partial(_title, site, outcome.evidence))
    return Scorecard(title=title, **outcome.model_dump(include={*Scorecard.model_fields}))


def _title(site: Site, evidence: str | None) -> str:
    return read(site.runtime.blobs, evidence, ItemTrials).spec.title if evidence else ""


def factory_page(site: Site) -> Page:
    rows = item_rows(site)
    dimensions = [name for name in WORKFLOW_DIMENSIONS if any(name in row.card.scores for row in rows)]
    states = sorted({state for row in rows for state in row.states})
    departments = sorted({row.card.department for row in rows})
    return Page("factory", {"rows": rows, "dimensions": dimensions, "states": states, "departments": departments})
