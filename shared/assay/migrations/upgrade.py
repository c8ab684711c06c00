"""Runs the steps that a store has not had."""

import math
import pkgutil
from functools import cache
from importlib import import_module
from typing import cast

from assay.errors import StorageError
from assay.migrations import steps
from assay.migrations.progress import OutOfTime, Progress
from assay.migrations.store import Store, StoredBlobs, StoredItems
from assay.settings import Settings
from assay.storage.ports import Blobs, Items


@cache
def step_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(steps.__path__))


def pending_steps(items: Items) -> list[str]:
    """It refuses a store that a newer release has upgraded."""
    done = Progress(items).state.steps_done
    return [name for name in step_names() if name not in done]


def upgrade(blobs: Blobs, items: Items, settings: Settings, seconds: float = math.inf, workers: int = 1) -> bool:
    """False means that `seconds` ran out: call it again. Nothing else may use the store meanwhile.

    It takes a host's own adapters, not the user-scoped ones.
    """
    progress = Progress(items, seconds)
    store = Store(cast(StoredBlobs, blobs), cast(StoredItems, items), progress, settings.conversations, workers)
    try:
        for name in pending_steps(items):
            import_module(f"{steps.__name__}.{name}").upgrade(store)
            progress.finish(name)
    except OutOfTime:
        return False
    return True


def upgrade_in_folder(blobs: Blobs, items: Items, settings: Settings) -> None:
    """A laptop's store. A second process waits at the lock, and then finds nothing left to do."""
    if not pending_steps(items):
        return
    from filelock import FileLock

    try:
        with FileLock(settings.home / "upgrade.lock"):
            upgrade(blobs, items, settings)
    except OSError as error:
        raise StorageError(f"{settings.home}: {error.strerror}; it must be writable to be upgraded") from None
