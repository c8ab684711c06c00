"""Deletes on a laptop what the bucket's lifecycle rules and the table's time to live delete in AWS.

It goes by what is stored and not by today's settings, which may be those of another folder or another day.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from assay.conversations.intake.quarantine import blob_of, quarantined_records
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.store import ConversationStore, keys_among
from assay.insights.categories import replies_in
from assay.insights.diagnosis.erasure import erase_expired
from assay.insights.topics.naming import erase_small_topics
from assay.jobs.results import SHARED
from assay.records import now
from assay.runtime import Runtime
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from assay.storage.users import ANONYMOUS, EXPORTED, USERS
from assay.warehouse.upkeep import tidy

_SHORTEST_RETENTION = 86_400
"""Seconds. A younger file is never deleted, which also leaves alone what a writer has not yet pointed a head at."""


def expire(runtime: Runtime, *, writing: bool = False) -> None:
    """Only a command that is `writing` also tidies the warehouse."""
    blobs, items = runtime.host.blobs, runtime.host.items
    if not (isinstance(blobs, FolderBlobs) and isinstance(items, SqliteItems)):
        return
    for record in quarantined_records(blobs):
        if record.expires <= now():
            _delete(blobs.root / blob_of(record.id))
    # Judge versions never expire. Without one the database has been lost, and every transcript would look expired.
    if VerdictStore(runtime.items).versions():
        store = ConversationStore(runtime.blobs, runtime.items)
        owners = [each.name for each in (blobs.root / USERS).glob("[!.]*/") if each != blobs.root / EXPORTED]
        expired = [blob for owner in owners for blob in _expired(blobs, store, owner)]
        erase_expired(runtime)
        if expired:
            from assay.insights.references import erase_references

            erase_references(runtime)
        for blob in expired:
            _delete(blobs.root / blob)
    _expire_unowned(runtime, blobs)
    items.purge_expired()
    erase_small_topics(runtime)
    if writing:
        tidy(runtime)


def _expire_unowned(runtime: Runtime, blobs: FolderBlobs) -> None:
    """These files belong to no stored conversation, so they alone go by today's setting. A rerun makes them again."""
    oldest = time.time() - runtime.settings.conversations.retention_days * 86_400
    for key in [*blobs.keys(EXPORTED), *blobs.keys(replies_in(SHARED))]:
        if _written(blobs.root / key) < oldest:
            _delete(blobs.root / key)


def _expired(blobs: FolderBlobs, store: ConversationStore, owner: str) -> Iterator[str]:
    """A transcript stays while its head does. What was derived from one stays as long as the owner's transcripts do."""
    written = {key: _written(blobs.root / key) for key in blobs.keys(f"{USERS}/{owner}")}
    if min(written.values(), default=time.time()) > time.time() - _SHORTEST_RETENTION:
        return
    live: set[str] = set()
    retention: float = _SHORTEST_RETENTION
    transcripts = keys_among(owner, written)
    # A conversation whose user was named later leaves its first replies in the anonymous folder.
    for key in {*transcripts.values(), owner.removeprefix(ANONYMOUS)}:
        if (head := store.head(key)) and head.blob and head.expires:
            live.add(key)
            retention = max(retention, head.expires.timestamp() - _written(blobs.root / head.blob))
    for blob, at in written.items():
        kept_for = _SHORTEST_RETENTION if blob in transcripts else retention
        if transcripts.get(blob) not in live and at < time.time() - kept_for:
            yield blob


def _written(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return time.time()


def _delete(path: Path) -> None:
    with suppress(OSError):  # A store that is read-only can still be read.
        path.unlink()
