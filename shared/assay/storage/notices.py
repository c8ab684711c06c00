"""Sends a notice once, however many processes find the same thing to tell."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from assay.records import Record, now
from assay.storage.ports import Item, Items

_LEASE = timedelta(minutes=20)
"""Longer than a Lambda lives, so only a notice whose sender died is tried again."""


def send_once(
    items: Items,
    partition: str,
    due: Mapping[str, Item | None],
    record: Record,
    send: Callable[[list[str]], bool],
    expires: datetime | None = None,
) -> list[str]:
    """Call `send` with the keys that no other sender holds, and return them. If it fails, they stay due.

    `due` gives each key the record of an earlier notice that this one replaces, if there is one.
    """
    lease, sent = now() + _LEASE, False
    keys = [key for key, earlier in due.items() if items.put(partition, key, record, replacing=earlier, expires=lease)]
    try:
        sent = bool(keys) and send(keys)
    finally:
        for key in keys:
            if sent:
                items.put(partition, key, record, replacing=items.get(partition, key), expires=expires)
            else:
                items.delete(partition, key)
    return keys if sent else []
