"""The user-scoped store: both ports, wrapped so that nothing is kept for a user who has been erased.

A blob is a user's when its key is below `users/<owner>/`, and a record is when it has a `user_id`. The owner is the
user's pseudonym, or a name made from the conversation when it has no user.

A refused write raises nothing. To its caller it is a write that the erasure came just after, which can happen to any
write. Erasing marks the owner first and deletes second, while a write stores first and looks for the mark second, so
however the two overlap, one of them deletes what was written.
"""

from collections.abc import Iterator
from datetime import datetime

from assay.records import Record, digest
from assay.storage.ports import Blobs, Item, Items, encode

USERS = "users"
_ANONYMOUS = "anonymous-"


def conversation_key(conversation_id: str) -> str:
    return digest("conversation", conversation_id)


def owner_name(user: str | None, key: str) -> str:
    """Whose the data of the conversation with this key is."""
    return user or _ANONYMOUS + key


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
        top, _, rest = key.partition("/")
        return top == USERS and rest.partition("/")[0] in self


class UserScopedBlobs:
    def __init__(self, blobs: Blobs, erased: ErasedUsers) -> None:
        self._blobs = blobs
        self._erased = erased

    def put(self, key: str, data: bytes) -> bool:
        if self._erased.own(key):
            return False
        stored = self._blobs.put(key, data)
        if self._erased.own(key):
            self._blobs.delete(key)
            return False
        return stored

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
        owner = _owner_of(record)
        if owner in self._erased:
            return True
        stored = self._items.put(partition, key, record, replacing=replacing, expires=expires)
        if owner in self._erased:
            item = self._items.get(partition, key)
            if item and item.data == encode(record):
                self._items.delete(partition, key)
            return True
        return stored

    def get(self, partition: str, key: str) -> Item | None:
        return self._items.get(partition, key)

    def query(self, partition: str, prefix: str = "") -> Iterator[Item]:
        return self._items.query(partition, prefix)

    def delete(self, partition: str, key: str) -> None:
        self._items.delete(partition, key)


def user_scoped(blobs: Blobs, items: Items) -> tuple[Blobs, Items]:
    erased = ErasedUsers(items)
    return UserScopedBlobs(blobs, erased), UserScopedItems(items, erased)


def _owner_of(record: Record) -> str | None:
    if "user_id" not in type(record).model_fields:
        return None
    fields = vars(record)
    conversation_id = fields.get("conversation_id")
    return owner_name(fields["user_id"], conversation_key(conversation_id)) if conversation_id else fields["user_id"]


def _partition(owner: str) -> str:
    return f"forgotten/{owner.removeprefix(_ANONYMOUS)[:1]}"
