"""The upgrade of a deployed store. A deployment sets its time, and a schedule then runs it until it is done."""

from datetime import datetime, timedelta

from assay.migrations.rewritten import delete_expired
from assay.migrations.upgrade import pending_steps, upgrade
from assay.records import Record, now
from assay.settings import Settings
from assay.storage.ports import Blobs, Items, Partition

_PARTITION, _START, _LOCK = "store", "start", "lock"
_LAMBDA_LIFE = timedelta(seconds=900)
_WORKERS = 10
"""As many as a client has connections."""


class Start(Record):
    at: datetime


def after_deployment(blobs: Blobs, items: Items, settings: Settings, *, is_new: bool) -> None:
    """Every function now has this release's code. One that had begun with the old code may write for a while yet."""
    if is_new:
        upgrade(blobs, items, settings)
    if pending_steps(items):
        Partition(_PARTITION, Start).put(items, _START, Start(at=now() + _LAMBDA_LIFE))
    else:
        cancel(items)


def cancel(items: Items) -> None:
    items.delete(_PARTITION, _START)


def go_on(blobs: Blobs, items: Items, settings: Settings, seconds: float) -> bool:
    """Whether the store is now up to date."""
    if pending_steps(items):
        start = Partition(_PARTITION, Start).get(items, _START)
        if (
            start is None
            or now() < start.at
            or not items.put(_PARTITION, _LOCK, Record(), expires=now() + _LAMBDA_LIFE)
        ):
            return False
        try:
            if not upgrade(blobs, items, settings, seconds, _WORKERS):
                return False
        finally:
            items.delete(_PARTITION, _LOCK)
        cancel(items)
    delete_expired(blobs, items, settings.conversations)
    return True
