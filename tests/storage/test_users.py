"""The user-scoped store keeps nothing for an erased user, however a write and the erasure overlap."""

from contextlib import closing

import pytest

from assay.conversations.store import ConversationStore
from assay.records import Record, now
from assay.storage.folder import FolderBlobs
from assay.storage.ports import Partition, store_once
from assay.storage.sqlite import SqliteItems
from assay.storage.users import ErasedUsers, conversation_key, user_folder, user_scoped


class Note(Record):
    user_id: str | None
    conversation_id: str = "c1"


class Overtaken:
    """A store in which something else happens between the check for erasure and the write."""

    def __init__(self, inner, meanwhile):
        self._inner, self._meanwhile = inner, meanwhile

    def put(self, *arguments, **keywords):
        self._meanwhile()
        return self._inner.put(*arguments, **keywords)

    def __getattr__(self, name):
        return getattr(self._inner, name)


@pytest.fixture
def bare(tmp_path):
    with closing(SqliteItems(tmp_path / "items.sqlite")) as items:
        yield FolderBlobs(tmp_path / "blobs"), items


@pytest.mark.parametrize("during", [False, True])
def test_a_write_for_an_erased_user_leaves_nothing(bare, during):
    erased = ErasedUsers(bare[1])
    if not during:
        erased.add("ann")
        erased.add("bob")
    blobs, _ = user_scoped(Overtaken(bare[0], lambda: erased.add("ann")), bare[1])
    _, items = user_scoped(bare[0], Overtaken(bare[1], lambda: erased.add("bob")))

    assert store_once(blobs, "users/ann/reply.json", Note(user_id="ann")) == Note(user_id="ann")
    Partition("notes", Note).put(items, "n1", Note(user_id="bob"))
    assert (list(blobs.keys("users")), list(items.query("notes"))) == ([], [])

    assert blobs.put("users/cy/reply.json", b"1") and blobs.put("replies/ann", b"1")
    assert items.put("notes", "n1", Note(user_id="cy")) and items.get("notes", "n1")


def test_what_was_derived_before_the_user_was_named_is_refused_too(bare):
    blobs, items = user_scoped(*bare)
    store, key = ConversationStore(blobs, items), conversation_key("c1")
    store.save(store.state(key), "ann", b'{"conversation_id": "c1"}', now().replace(year=2100))
    assert store.forget("ann") == 1

    assert not blobs.put(f"{user_folder(None, 'c1')}/reply.json", b"1")
    items.put("notes", key, Note(user_id=None))
    assert items.get("notes", key) is None


def test_a_transcript_that_the_erasure_overtakes_becomes_a_tombstone(bare):
    store = ConversationStore(*user_scoped(Overtaken(bare[0], lambda: ConversationStore(*bare).forget("ann")), bare[1]))
    head = store.save(store.state("abc"), "ann", b"{}", now().replace(year=2100))
    assert (head.tombstone, store.head("abc"), list(bare[0].keys("users"))) == ("forgotten", head, [])
