"""Erases what a model wrote about forgotten users alone. A category that other users share is theirs too, and stays."""

from assay.insights.diagnosis import categories
from assay.insights.diagnosis.results import DIAGNOSES, Diagnosis
from assay.insights.history import SHARED
from assay.runtime import Runtime
from assay.storage.ports import delete_folder
from assay.storage.users import ErasedUsers

_ERASED = "A category that only one user had was erased with that user."


def erase_forgotten(runtime: Runtime) -> None:
    """It looks for every user who has been forgotten, so if it is interrupted, run it again."""
    erased = ErasedUsers(runtime.items)

    def cleared(diagnosis: Diagnosis) -> Diagnosis | None:
        gone = [each for each in diagnosis.categories if each.owner and erased.own(each.owner)]
        if not gone:
            return None
        diagnosis.categories = [each for each in diagnosis.categories if each not in gone]
        diagnosis.notes = list(dict.fromkeys([*diagnosis.notes, _ERASED]))
        if any(each.hypothesis and each.hypothesis.candidate for each in gone):
            diagnosis.draft = None
        return diagnosis

    for folder in {SHARED, *DIAGNOSES.folders(runtime)}:
        delete_folder(runtime.blobs, categories.replies_in(folder))
    DIAGNOSES.revise(runtime, cleared)
    categories.keep_only(runtime.items, {each.id for found in DIAGNOSES.all(runtime) for each in found.categories})
