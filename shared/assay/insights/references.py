"""Takes the ids of conversations that are gone out of shared results, since an id may hold its user's. Counts stay."""

from collections.abc import Callable
from functools import cache

from assay.conversations.store import ConversationStore
from assay.insights.calibration.results import CALIBRATIONS, Calibration
from assay.insights.diagnosis.results import DIAGNOSES, Diagnosis
from assay.insights.revalidation.choosing import REGRESSION_SETS, RegressionSet
from assay.insights.revalidation.results import REVALIDATIONS, Revalidation
from assay.runtime import Runtime
from assay.storage.ports import Stored
from assay.storage.users import ErasedUsers, conversation_key, masked_id, user_folder


def erase_references(runtime: Runtime) -> None:
    """It looks for all that has been erased or has expired, so if it is interrupted, run it again."""
    store, erased = ConversationStore(runtime.blobs, runtime.items), ErasedUsers(runtime.items)

    @cache
    def masked(name: str) -> str:
        head = store.head(conversation_key(name))
        return name if head and not head.tombstone else masked_id(name)

    def in_cases(record: Revalidation | RegressionSet) -> None:
        for case in record.cases:
            case.conversation_id = masked(case.conversation_id)

    def in_diagnosis(diagnosis: Diagnosis) -> None:
        for complaint in diagnosis.categories:
            for ref in (*complaint.examples, *complaint.members):
                ref.conversation_id = masked(ref.conversation_id)
            if complaint.sources:
                complaint.sources = [list(map(masked, group)) for group in complaint.sources]

    def in_calibration(result: Calibration) -> None:
        """A disagreement is a label of one conversation, so all of it is erased."""
        kept = [each for each in result.disagreements if not erased.own(user_folder(None, each.conversation_id))]
        result.disagreements = [
            each.model_copy(update={"conversation_id": masked(each.conversation_id)}) for each in kept
        ]

    DIAGNOSES.revise(runtime, lambda result: _if_changed(in_diagnosis, result))
    REVALIDATIONS.revise(runtime, lambda result: _if_changed(in_cases, result))
    CALIBRATIONS.revise(runtime, lambda result: _if_changed(in_calibration, result))
    for version in REGRESSION_SETS.keys(runtime.items):
        REGRESSION_SETS.update(runtime.items, version, lambda stored: stored and _if_changed(in_cases, stored))


def _if_changed(change: Callable[[Stored], None], record: Stored) -> Stored | None:
    before = record.model_dump_json()
    change(record)
    return None if record.model_dump_json() == before else record
