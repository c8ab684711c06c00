"""Reading, approving and dismissing what failed the gate, and setting a run's bad news aside."""

from assay.errors import InputError
from assay.experiments.store import ExperimentStore
from assay.factory.gate import review
from assay.factory.gate.review import Review
from assay.factory.outcomes import ItemTrials, read
from assay.factory.versions import Versions
from assay.insights.set_aside import set_run_aside
from assay.runtime import Runtime
from assay.services import audit
from assay.services.people import sign


class ReviewDetail:
    def __init__(self, runtime: Runtime, item_id: str) -> None:
        self.review = review.find(runtime.items, item_id)
        self.evidence = read(runtime.blobs, self.review.outcome.evidence, ItemTrials)
        compared = self.evidence.comparison
        self.live = Versions(runtime).of(self.review.outcome.id, compared.version) if compared else None
        """The version that it was compared with."""


def list_reviews(runtime: Runtime, *, closed_too: bool = False) -> list[Review]:
    return [each for each in review.REVIEWS.all(runtime.items) if closed_too or each.state == "open"]


def approve(runtime: Runtime, item_id: str, why: str, *, evidence: str | None = None, anyway: bool = False) -> Review:
    """Given `evidence`, the `Outcome.evidence` that the person saw, it is refused if a run has replaced that."""
    signed, seen = sign(runtime, why, ships=True), _as_seen(runtime, item_id, evidence)
    try:
        return review.approve(runtime, seen, signed, anyway=anyway)
    finally:
        # Also when the version is current and only its event was lost.
        ExperimentStore(runtime).publish_live_versions([seen.outcome.id])


def dismiss(runtime: Runtime, item_id: str, why: str, *, evidence: str | None = None) -> Review:
    signed = sign(runtime, why)
    dismissed = review.dismiss(runtime.items, _as_seen(runtime, item_id, evidence), signed)
    draft, action = dismissed.outcome, "dismissed the draft of"
    audit.record(runtime, signed.by, action, draft.id, reason=signed.why, evidence=draft.reasons)
    return dismissed


def set_aside(runtime: Runtime, run_id: str, why: str) -> None:
    """Takes it off the overview, when nobody will run that file or model again."""
    signed = sign(runtime, why)
    set_run_aside(runtime.items, run_id, signed)
    audit.record(runtime, signed.by, "set aside the result of", run_id, reason=signed.why)


def _as_seen(runtime: Runtime, item_id: str, evidence: str | None) -> Review:
    """What is decided is this very record, so a run that ends a moment later is not decided with it."""
    found = review.find(runtime.items, item_id)
    if evidence is not None and evidence != found.outcome.evidence:
        raise InputError(f"{found.outcome.id} has been tested again since you opened it; read the new result first")
    return found
