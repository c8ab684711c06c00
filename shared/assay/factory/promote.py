"""Promote: the registry for what passed the gate, the review queue for what did not."""

from assay.factory import identity, review
from assay.factory.outcomes import ItemTrials, Outcome, RunItem
from assay.factory.registry import Registry, Version
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.ports import store_once

_MOST_REASONS = 30
_LONGEST_REASON = 1000


def scored(runtime: Runtime, run_id: str, item: RunItem, evidence: ItemTrials, blocked: list[str]) -> Outcome:
    """The outcome that the evidence supports, before anything is promoted or queued."""
    outcome = item.ended(run_id, "judged", blocked)
    outcome.evidence = f"factory/evidence/{digest(identity.of_evidence(evidence))}.json"
    store_once(runtime.blobs, outcome.evidence, evidence)
    if evidence.trials:
        last = evidence.trials[-1]
        outcome.overall, outcome.scores = last.decision.overall, last.decision.scores
        outcome.cases, outcome.repairs, outcome.small_model = len(last.runs.runs), last.round, last.small_model
        outcome.reasons = [reason[:_LONGEST_REASON] for reason in (*last.decision.reasons[:_MOST_REASONS], *blocked)]
    return outcome


def promote(runtime: Runtime, run_id: str, item: RunItem, evidence: ItemTrials, blocked: list[str]) -> Outcome:
    """A failure never touches the registry, so it cannot displace a promoted version."""
    outcome = scored(runtime, run_id, item, evidence, blocked)
    if outcome.reasons:
        outcome.status = "review"
        return review.as_decided(review.enqueue(runtime.items, outcome), outcome)
    entry, number = Registry(runtime).promote(Version(spec=evidence.spec, trial=evidence.trials[-1], run_id=run_id))
    review.withdraw(runtime.items, item.id)
    outcome.status, outcome.version = "promoted", number
    if number != entry.current:
        outcome.reasons = [f"version {number} was rolled back, so version {entry.current} stays current"]
    return outcome
