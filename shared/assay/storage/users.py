"""The user-scoped store: both ports, wrapped so that nothing is kept for a user who has been erased.

A blob is a user's when its key is below `users/<owner>/`, and a record is when it has a `user_id`. The owner is the
user's pseudonym, or a name made from the conversation when it has no user.

A refused write raises nothing. To its caller it is a write that the erasure came just after, which can happen to any
write. Erasing marks the owner first and deletes second, while a write stores first and looks for the mark second, so
however the two overlap, one of them deletes what was written.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial

from assay.records import Record, digest
from assay.storage.ports import Blobs, Item, Items, encode

USERS = "users"
ANONYMOUS = "anonymous-"
EXPORTED = f"{USERS}/{ANONYMOUS}exported"
"""For what is made from exported cases whose user is not known here. Erasing any user erases all of it."""


def conversation_key(conversation_id: str) -> str:
    return digest("conversation", conversation_id)


def masked_id(conversation_id: str) -> str:
    """What a shared result calls a conversation that is gone, since an id may hold its user's."""
    is_masked = re.fullmatch("gone-[0-9a-f]{32}", conversation_id)
    return conversation_id if is_masked else f"gone-{conversation_key(conversation_id)}"


def owner_name(user: str | None, key: str) -> str:
    """Whose the data of the conversation with this key is."""
    return user or ANONYMOUS + key


def user_folder(user_id: str | None, conversation_id: str) -> str:
    """Where everything derived from a conversation belongs, so that retention and `forget` reach it."""
    return f"{USERS}/{owner_name(user_id, conversation_key(conversation_id))}"


class ErasedUsers:
    """Who has been erased. The list holds pseudonyms only, and never expires."""

    def __init__(self, items: Items) -> None:
        self._items = items

    def add(self, owner: str) -> None:
        self._items.put(_partition(owner), owner, Record())

    def __contains__(self, owner: str | None) -> bool:
        return bool(owner and self._items.get(_partition(owner), owner))

    def own(self, key: str) -> bool:
        """Whether a blob's key, or a folder, is an erased user's."""
        return _owner_of_key(key) in self

    def write_unless_erased(
        self, owners: Sequence[str | None], write: Callable[[], bool], undo: Callable[[], None]
    ) -> bool | None:
        """What `write` returned, or None if one of the owners is erased, whether before or during it."""
        if any(owner in self for owner in owners):
            return None
        stored = write()
        if any(owner in self for owner in owners):
            undo()
            return None
        return stored


class UserScopedBlobs:
    def __init__(self, blobs: Blobs, erased: ErasedUsers) -> None:
        self._blobs = blobs
        self._erased = erased

    def put(self, key: str, data: bytes) -> bool:
        write, undo = partial(self._blobs.put, key, data), partial(self._blobs.delete, key)
        return bool(self._erased.write_unless_erased([_owner_of_key(key)], write, undo))

    def get(self, key: str) -> bytes | None:
        return self._blobs.get(key)

    def keys(self, folder: str) -> Iterator[str]:
        return self._blobs.keys(folder)

    def delete(self, key: str) -> None:
        self._blobs.delete(key)


class UserScopedItems:
    def __init__(self, items: Items, erased: ErasedUsers) -> None:
        self._items = items
        self._erased = erased

    def put(
        self,
        partition: str,
        key: str,
        record: Record,
        *,
        replacing: Item | None = None,
        expires: datetime | None = None,
    ) -> bool:
        """A refusal returns True, because False asks the caller to try again."""
        write = partial(self._items.put, partition, key, record, replacing=replacing, expires=expires)

        def undo() -> None:
            item = self._items.get(partition, key)
            if item and item.data == encode(record):
                self._items.delete(partition, key)

        return self._erased.write_unless_erased([_owner_of(record)], write, undo) is not False

    def get(self, partition: str, key: str) -> Item | None:
        return self._items.get(partition, key)

    def query(self, partition: str, prefix: str = "") -> Iterator[Item]:
        return self._items.query(partition, prefix)

    def delete(self, partition: str, key: str) -> None:
        self._items.delete(partition, key)


def user_scoped(blobs: Blobs, items: Items) -> tuple[Blobs, Items]:
    erased = ErasedUsers(items)
    return UserScopedBlobs(blobs, erased), UserScopedItems(items, erased)


def has_users(blobs: Blobs, items: Items) -> bool:
    """Whether anything is stored under a pseudonym, if only the mark of an erasure."""
    named = (key for key in blobs.keys(USERS) if not key.startswith(f"{USERS}/{ANONYMOUS}"))
    return any(named) or any(any(items.query(_partition(digit))) for digit in "0123456789abcdef")


def _owner_of_key(key: str) -> str | None:
    top, _, rest = key.partition("/")
    return rest.partition("/")[0] if top == USERS else None


def _owner_of(record: Record) -> str | None:
    if "user_id" not in type(record).model_fields:
        return None
    fields = vars(record)
    conversation_id = fields.get("conversation_id")
    return owner_name(fields["user_id"], conversation_key(conversation_id)) if conversation_id else fields["user_id"]


def _partition(owner: str) -> str:
    return f"forgotten/{owner.removeprefix(ANONYMOUS)[:1]}"
