"""The review queue: what failed the gate, until a person approves or dismisses it, or a later run passes."""

from typing import Literal

from assay.errors import InputError
from assay.factory.gate.records import GateRecord, GateRecords
from assay.factory.identity import content
from assay.factory.outcomes import LATEST_OUTCOMES, ItemTrials, Outcome, read
from assay.factory.results import Workflow
from assay.files.text import did_you_mean
from assay.records import Record
from assay.registry.models import Signed
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.storage.ports import Items, Partition, load_blob


class Review(Record):
    outcome: Outcome
    state: Literal["open", "approved", "dismissed"] = "open"
    signed: Signed | None = None
    version: int | None = None
    """What an approval made of it."""


REVIEWS = Partition("review", Review)


def enqueue(runtime: Runtime, outcome: Outcome) -> Review:
    """Queue it. The same evidence again keeps what a person said of it."""

    def evidence(of: Outcome) -> object:
        return of.evidence and content(load_blob(runtime.blobs, of.evidence, ItemTrials))

    def replace(stored: Review | None) -> Review:
        same = stored and stored.outcome.reasons == outcome.reasons and evidence(stored.outcome) == evidence(outcome)
        return stored if stored and same else Review(outcome=outcome)

    return REVIEWS.update(runtime.items, outcome.id, replace) or Review(outcome=outcome)


def find(items: Items, item_id: str) -> Review:
    if review := REVIEWS.get(items, item_id.strip().lower()):
        return review
    hint = did_you_mean(item_id, (review.outcome.id for review in REVIEWS.all(items)))
    raise InputError(f"{item_id} is not in review{hint}; `assay review list` shows what is")


def approval_warning(runtime: Runtime, evidence: ItemTrials) -> str | None:
    """A workflow serves the very versions of its recipes that it was tested with."""
    body, registry = evidence.trials[-1].body if evidence.trials else None, Registry(runtime)
    pins = body.pins if isinstance(body, Workflow) else {}
    withdrawn = [
        f"version {pin.version} of {name}"
        for name, pin in pins.items()
        if (entry := registry.find(name)) and pin.version in entry.withdrawn and pin.version != entry.current
    ]
    if not withdrawn:
        return None
    return f"it was tested with {' and '.join(withdrawn)}, since rolled back, and approving it would serve that again"


def approve(runtime: Runtime, review: Review, signed: Signed, *, anyway: bool = False) -> Review:
    """Promote the last round that was judged, although it failed the gate."""
    if review.state == "approved":
        raise InputError(f"{review.outcome.id} is already approved, as version {review.version}")
    evidence = read(runtime.blobs, review.outcome.evidence, ItemTrials)
    if not evidence.trials:
        raise InputError(f"{review.outcome.id} was never tested, since {review.outcome.reasons[0]}")
    if not anyway and (warning := approval_warning(runtime, evidence)):
        raise InputError(f"{review.outcome.id}: {warning}. Test it again, or confirm that you mean that (--anyway)")
    version = GateRecord(spec=evidence.spec, trial=evidence.trials[-1], run_id=review.outcome.run_id, approval=signed)
    _, number = GateRecords(runtime).promote(version)
    approved = Review(outcome=review.outcome, state="approved", signed=signed, version=number)
    LATEST_OUTCOMES.put(runtime.items, review.outcome.id, as_decided(approved, review.outcome))
    return _close(runtime.items, approved)


def dismiss(items: Items, review: Review, signed: Signed) -> Review:
    if review.state == "approved":
        raise InputError(f"{review.outcome.id} is already approved; `assay registry rollback` undoes that")

    def replace(stored: Review | None) -> Review | None:
        if stored and stored.signed:
            raise InputError(f"{review.outcome.id} is already {stored.state}, by {stored.signed.by}")
        return dismissed if stored and stored.outcome.evidence == review.outcome.evidence else None

    dismissed = Review(outcome=review.outcome, state="dismissed", signed=signed)
    REVIEWS.update(items, review.outcome.id, replace)
    return dismissed


def as_decided(review: Review, outcome: Outcome) -> Outcome:
    """The outcome once a person's word is taken into account."""
    if review.signed is None:
        return outcome
    said = f"{review.state} by {review.signed.by}" + (f": {review.signed.why}" if review.signed.why else "")
    status = "promoted" if review.state == "approved" else "review"
    return outcome.model_copy(update={"status": status, "version": review.version, "reasons": [said, *outcome.reasons]})


def _close(items: Items, closed: Review) -> Review:
    """Unless a run has meanwhile queued other evidence, which nobody has seen yet."""

    def replace(stored: Review | None) -> Review | None:
        return closed if stored and stored.outcome.evidence == closed.outcome.evidence else None

    REVIEWS.update(items, closed.outcome.id, replace)
    return closed
