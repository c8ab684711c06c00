"""Whose words an exported case holds. Its file names no user, so the store remembers."""

from collections.abc import Iterable

from assay.conversations.store import ConversationStore
from assay.evaluation.cases import Case
from assay.records import Record
from assay.runtime import Runtime
from assay.storage.ports import Blobs, Items, Partition
from assay.storage.users import USERS, ErasedUsers, conversation_key, owner_name


class _Source(Record):
    conversation: str
    """Its key."""


_SOURCES = Partition("exported-cases", _Source)


def case_folder(blobs: Blobs, items: Items, key: str, case_id: str, *, also_erased: bool = False) -> str | None:
    """For a case of the conversation with this key. None once that has expired or has been erased."""
    head = ConversationStore(blobs, items).head(key)
    if head is None or (head.tombstone and not also_erased):
        return None
    return f"{USERS}/{owner_name(head.user, key)}/cases/{case_id}"


def note_source(runtime: Runtime, case_id: str, conversation_id: str) -> None:
    _SOURCES.add(runtime.items, case_id, _Source(conversation=conversation_key(conversation_id)))


def in_users_folders(blobs: Blobs, items: Items, cases: Iterable[Case]) -> list[Case]:
    """Each case that was exported from this store gets its user's folder. That of an erased user refuses writes."""

    def placed(case: Case) -> Case:
        if (source := _SOURCES.get(items, case.source)) is None:
            return case
        return case.stored_in(case_folder(blobs, items, source.conversation, case.source, also_erased=True))

    return [placed(case) if case.source else case for case in cases]


def count_erased(items: Items, placed: Iterable[Case]) -> int:
    """Of cases that are in their users' folders, how many are an erased user's."""
    return sum(ErasedUsers(items).own(case.folder) for case in placed if case.folder)
