"""Promote: the registry for what passed the gate, the review queue for what did not."""

from collections.abc import Callable

from assay.experiments.store import ExperimentStore
from assay.factory.gate import review
from assay.factory.gate.records import GateRecord, GateRecords
from assay.factory.identity import content
from assay.factory.outcomes import ItemTrials, Outcome, RunItem
from assay.factory.results import LiveComparison
from assay.factory.versions import StoredVersion, Versions
from assay.jobs.store import first_started
from assay.registry.models import RegistryEntry
from assay.runtime import Runtime

_MOST_REASONS = 30
_LONGEST_REASON = 1000

Compare = Callable[[StoredVersion, GateRecord], LiveComparison]
"""From the live version and the draft."""


def scored(runtime: Runtime, run_id: str, item: RunItem, evidence: ItemTrials, blocked: list[str]) -> Outcome:
    """The outcome that the evidence supports, before anything is promoted or queued."""
    outcome = item.ended(run_id, "judged", blocked)
    outcome.evidence = evidence.store(runtime.blobs)
    if evidence.trials:
        last = evidence.trials[-1]
        outcome.overall, outcome.scores = last.decision.overall, last.decision.scores
        outcome.cases, outcome.repairs, outcome.small_model = len(last.cases), last.round, last.small_model
        reasons = [*(evidence.comparison.reasons if evidence.comparison else []), *last.decision.reasons]
        outcome.reasons = [reason[:_LONGEST_REASON] for reason in (*reasons[:_MOST_REASONS], *blocked)]
    return outcome


def promote(
    runtime: Runtime, run_id: str, item: RunItem, evidence: ItemTrials, blocked: list[str], compare: Compare
) -> Outcome:
    """A failure never touches the registry, so it cannot displace a promoted version."""
    versions, records = Versions(runtime), GateRecords(runtime)
    if not evidence.trials:
        return _for_review(runtime, scored(runtime, run_id, item, evidence, blocked))
    draft = GateRecord(spec=evidence.spec, trial=evidence.trials[-1], run_id=run_id)
    entry = records.registry.find_live(item.id)
    live = versions.read(entry) if entry else None
    # Promoting the very run that was rolled back changes nothing.
    if entry and live and not live.behaves_like(draft) and not records.repeats_rolled_back(entry, draft):
        evidence.comparison = compare(live, draft)
        if twin := versions.rolled_back_twin(entry, draft):
            blocked = [f"version {twin} was rolled back, and this has the same prompt or the same spec", *blocked]
        elif _is_overtaken(runtime, run_id, entry):
            blocked = [f"version {live.number} went live after this run read the spec, and may be newer", *blocked]
    outcome = scored(runtime, run_id, item, evidence, blocked)
    if outcome.reasons:
        if live and (gate := live.gate) and gate.approval and content(gate.trial) == content(draft.trial):
            approved = review.Review(outcome=outcome, state="approved", signed=gate.approval, version=live.number)
            return review.as_decided(approved, outcome)
        return _for_review(runtime, outcome)
    promoted, number = records.promote(draft, replacing=entry.current if entry else 0)
    # Applications are reading the version that this replaces. A first version is published when the run ends.
    if entry and promoted.current != entry.current:
        ExperimentStore(runtime).publish_live_versions([item.id])
    review.REVIEWS.delete(runtime.items, item.id)
    outcome.status, outcome.version = "promoted", number
    if number != promoted.current:
        outcome.reasons = [f"version {number} was rolled back, so version {promoted.current} stays current"]
    return outcome


def _is_overtaken(runtime: Runtime, run_id: str, entry: RegistryEntry) -> bool:
    """A later run, or a person since this one began, chose the live version. A slow or resumed job must not undo it."""
    last, began = entry.history[-1], first_started(runtime.items, run_id)
    return began is not None and (first_started(runtime.items, last.by) or last.at) > began


def _for_review(runtime: Runtime, outcome: Outcome) -> Outcome:
    outcome.status = "review"
    return review.as_decided(review.enqueue(runtime, outcome), outcome)
