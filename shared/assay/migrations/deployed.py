"""The upgrade of a deployed store. A deployment sets its time, and a schedule then runs it until it is done."""

from datetime import datetime, timedelta

from assay.migrations.rewritten import delete_expired
from assay.migrations.upgrade import pending_steps, upgrade
from assay.records import Record, now
from assay.settings import Settings
from assay.storage.ports import Blobs, Items, Partition

_LAMBDA_LIFE = timedelta(seconds=900)
_WORKERS = 10
"""As many as a client has connections."""


class Start(Record):
    at: datetime


_STORE = Partition("store", Start)


def after_deployment(blobs: Blobs, items: Items, settings: Settings, *, is_new: bool) -> None:
    """Every function now has this release's code. One that had begun with the old code may write for a while yet."""
    if is_new:
        upgrade(blobs, items, settings)
    if pending_steps(items):
        _STORE.put(items, "start", Start(at=now() + _LAMBDA_LIFE))
    else:
        cancel(items)


def cancel(items: Items) -> None:
    _STORE.delete(items, "start")


def go_on(blobs: Blobs, items: Items, settings: Settings, seconds: float) -> bool:
    """Whether the store is now up to date."""
    if pending_steps(items):
        start, lease = _STORE.get(items, "start"), now() + _LAMBDA_LIFE
        if start is None or now() < start.at or not items.put(_STORE.name, "lock", Record(), expires=lease):
            return False
        try:
            if not upgrade(blobs, items, settings, seconds, _WORKERS):
                return False
        finally:
            _STORE.delete(items, "lock")
        cancel(items)
    delete_expired(blobs, items, settings.conversations)
    return True
