"""Erases a category, with its hypothesis and draft, once the conversations whose words it may hold are gone.

Those are the conversations of its only user, or the `sources` of words that it repeats. Other categories stay.
"""

from collections.abc import Collection
from functools import cache

from assay.conversations.store import ConversationStore
from assay.insights.categories import replies_in
from assay.insights.diagnosis import categories
from assay.insights.diagnosis.results import DIAGNOSES, Complaint, Diagnosis
from assay.jobs.results import SHARED
from assay.runtime import Runtime
from assay.storage.ports import delete_folder
from assay.storage.users import ErasedUsers, conversation_key, user_folder

_ERASED = "A category that held a user's words was erased with that user's conversations."


def erase_forgotten(runtime: Runtime) -> None:
    """It looks for every user who has been forgotten, so if it is interrupted, run it again."""
    _erase(runtime, _to_erase(runtime))


def erase_expired(runtime: Runtime) -> None:
    """As `erase_forgotten`, but stored replies stay unless a category goes."""
    if ids := _to_erase(runtime):
        _erase(runtime, ids)


def _to_erase(runtime: Runtime) -> set[str]:
    erased, store = ErasedUsers(runtime.items), ConversationStore(runtime.blobs, runtime.items)

    @cache
    def is_gone(conversation_id: str) -> bool:
        head = store.head(conversation_key(conversation_id))
        return head is None or bool(head.tombstone)

    def lost_its_source(complaint: Complaint) -> bool:
        members = [each.conversation_id for each in complaint.members]
        if complaint.owner and (erased.own(complaint.owner) or all(map(is_gone, members))):
            return True
        if complaint.sources is None:
            return any(map(is_gone, members))
        return any(all(map(is_gone, group)) for group in complaint.sources)

    return {each.id for diagnosis in DIAGNOSES.all(runtime) for each in diagnosis.categories if lost_its_source(each)}


def _erase(runtime: Runtime, ids: Collection[str]) -> None:
    """From every diagnosis, since a later one reuses the name and the description that an earlier one was given."""

    def cleared(diagnosis: Diagnosis) -> Diagnosis | None:
        gone = [each for each in diagnosis.categories if each.id in ids]
        if not gone:
            return None
        diagnosis.categories = [each for each in diagnosis.categories if each not in gone]
        diagnosis.notes = list(dict.fromkeys([*diagnosis.notes, _ERASED]))
        if any(each.candidate for each in gone):
            diagnosis.draft = None
        return diagnosis

    for folder in {SHARED, *DIAGNOSES.folders(runtime)}:
        delete_folder(runtime.blobs, replies_in(folder))
    complaints = [each for diagnosis in DIAGNOSES.all(runtime) for each in diagnosis.categories]
    categories.keep_only(runtime.items, {each.id for each in complaints if each.id not in ids})
    members = {member.conversation_id for each in complaints if each.id in ids for member in each.members}
    store = ConversationStore(runtime.blobs, runtime.items)
    heads = {name: store.head(conversation_key(name)) for name in members}
    categories.unsort(runtime, {user_folder(head.user, name) for name, head in heads.items() if head}, ids)
    DIAGNOSES.revise(runtime, cleared)
