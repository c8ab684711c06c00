"""All that differs between a laptop and AWS. Only `Runtime` chooses between them."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from assay.hosts.analytics.ports import Analytics
from assay.storage.ports import Blobs, Items


class ExecutionResult(NamedTuple):
    """How a state machine's execution ended, in the words of `DescribeExecution`."""

    status: str
    error: str | None = None
    cause: str | None = None


class Host(Protocol):
    name: str
    """`local`, or the environment's name."""
    blobs: Blobs
    items: Items
    io_workers: int
    """How many threads it pays to read or write storage with."""
    runs_user_code: bool
    """Whether a job may call a user's own Python function."""

    def publish(self, name: str, document: bytes) -> None:
        """Replace a JSON document that applications read. A reader never sees half of it."""

    def read_published(self, name: str) -> bytes | None:
        """None if that document has never been published."""

    def published_address(self, name: str) -> str:
        """Where an application finds that document."""

    def send_event(self, kind: str, detail: Mapping[str, Any]) -> bool:
        """Tell other systems of a change. False means that this host has nobody to tell."""
        return False

    def notify(self, subject: str, message: str) -> bool:
        """Tell people. False means that this host has nobody to tell."""
        return False

    def api_key(self, variable: str) -> tuple[str, str]:
        """A provider's key, and a sentence on how to correct it."""
        return os.environ.get(variable, "").strip(), f"Set {variable} to a valid key"

    def pseudonym_key(self) -> bytes | None:
        """The secret behind pseudonyms, or None where the store itself keeps it."""
        return None

    def analytics(self) -> Analytics:
        """What the warehouse keeps its files in, and runs its queries on."""

    def purge_deleted(self) -> None:
        """Remove what the store's own files still hold of deleted items. It may take as long as copying them all."""

    def close(self) -> None: ...
