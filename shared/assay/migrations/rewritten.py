"""Keeps the expiry date of a blob that a step rewrote in S3.

A lifecycle rule counts from an object's last write. So the first write's day is noted, and a schedule deletes by that.
"""

from datetime import datetime, timedelta

from assay.records import Record, now
from assay.settings.conversations import ConversationSettings
from assay.storage.ports import Blobs, Items

_DAYS_SETTING = {"users": "retention_days", "quarantine": "quarantine_days"}
"""By the folders whose blobs expire."""


def expires_by_age(key: str) -> bool:
    return key.partition("/")[0] in _DAYS_SETTING


def note_written(items: Items, key: str, written: datetime) -> None:
    items.put(f"store/rewritten/{key.partition('/')[0]}", f"{written:%Y-%m-%d}/{key}", Record())


def delete_expired(blobs: Blobs, items: Items, settings: ConversationSettings) -> None:
    """As S3 does, from the midnight after a blob's days are over."""
    for folder, setting in _DAYS_SETTING.items():
        partition, first_kept = f"store/rewritten/{folder}", now() - timedelta(days=getattr(settings, setting))
        for item in items.query(partition):
            day, _, key = item.key.partition("/")
            if day >= f"{first_kept:%Y-%m-%d}":
                break
            blobs.delete(key)
            items.delete(partition, item.key)
