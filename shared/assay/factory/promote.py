"""Promote: the registry for what passed the gate, the review queue for what did not."""

from collections.abc import Callable

from assay.factory import review
from assay.factory.gate_records import GateRecord, GateRecords
from assay.factory.identity import content
from assay.factory.outcomes import ItemTrials, Outcome, RunItem
from assay.factory.results import LiveComparison
from assay.factory.user_cases import key_for, lasting_key, spec_without_users
from assay.factory.versions import StoredVersion, Versions
from assay.records import digest
from assay.registry.publishing import publish
from assay.runtime import Runtime
from assay.storage.ports import Blobs, store_once

_MOST_REASONS = 30
_LONGEST_REASON = 1000

Compare = Callable[[StoredVersion, GateRecord], LiveComparison]
"""From the live version and the draft."""


def store_evidence(blobs: Blobs, evidence: ItemTrials) -> str:
    compared = evidence.comparison.cases if evidence.comparison else []
    key = key_for(f"factory/evidence/{digest(content(evidence))}.json", [*evidence.spec.cases, *compared])
    store_once(blobs, key, evidence)
    if lasting_key(key) != key:
        lasting = ItemTrials(
            spec=spec_without_users(evidence.spec),
            trials=[trial.without_users() for trial in evidence.trials],
            comparison=evidence.comparison and evidence.comparison.without_users(),
        )
        store_once(blobs, lasting_key(key), lasting)
    return key


def scored(runtime: Runtime, run_id: str, item: RunItem, evidence: ItemTrials, blocked: list[str]) -> Outcome:
    """The outcome that the evidence supports, before anything is promoted or queued."""
    outcome = item.ended(run_id, "judged", blocked)
    outcome.evidence = store_evidence(runtime.blobs, evidence)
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
    outcome = scored(runtime, run_id, item, evidence, blocked)
    if outcome.reasons:
        if live and (gate := live.gate) and gate.approval and content(gate.trial) == content(draft.trial):
            approved = review.Review(outcome=outcome, state="approved", signed=gate.approval, version=live.number)
            return review.as_decided(approved, outcome)
        return _for_review(runtime, outcome)
    promoted, number = records.promote(draft, replacing=entry.current if entry else 0)
    # Applications are reading the version that this replaces. A first version is published when the run ends.
    if entry and promoted.current != entry.current:
        publish(runtime)
    review.REVIEWS.delete(runtime.items, item.id)
    outcome.status, outcome.version = "promoted", number
    if number != promoted.current:
        outcome.reasons = [f"version {number} was rolled back, so version {promoted.current} stays current"]
    return outcome


def compare_with_live(runtime: Runtime, run_id: str, evidence: ItemTrials, compare: Compare) -> None:
    """The comparison alone, for a task that does one part of it and must decide nothing."""
    draft = GateRecord(spec=evidence.spec, trial=evidence.trials[-1], run_id=run_id)
    compare(Versions(runtime).of(evidence.spec.id), draft)


def _for_review(runtime: Runtime, outcome: Outcome) -> Outcome:
    outcome.status = "review"
    return review.as_decided(review.enqueue(runtime, outcome), outcome)
