"""A laptop: files and SQLite in one folder."""

from pathlib import Path
from uuid import uuid4

from assay.errors import InputError
from assay.hosts.analytics.folder import FolderAnalytics
from assay.hosts.analytics.ports import Analytics
from assay.hosts.analytics.sqlite_source import SqliteSource
from assay.hosts.ports import Host
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems


class Laptop(Host):
    name = "local"
    io_workers = 1
    runs_user_code = True

    def __init__(self, home: Path) -> None:
        self.home = home
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.blobs = FolderBlobs(home / "blobs")
        except OSError as error:
            raise InputError(f"{home}: {error.strerror}; set ASSAY_HOME to a writable folder") from None
        self._database = SqliteItems(home / "items.sqlite")
        self.items = self._database
        self._analytics = FolderAnalytics(home / "warehouse", SqliteSource(self._database), self.items)

    def publish(self, name: str, document: bytes) -> None:
        target = self.home / name
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f"{target.name}.{uuid4().hex}")
        draft.write_bytes(document)
        draft.replace(target)

    def read_published(self, name: str) -> bytes | None:
        try:
            return (self.home / name).read_bytes()
        except FileNotFoundError:
            return None

    def published_address(self, name: str) -> str:
        return str(self.home / name)

    def analytics(self) -> Analytics:
        return self._analytics

    def purge_deleted(self) -> None:
        self._database.purge_deleted()

    def close(self) -> None:
        self._analytics.close()
        self._database.close()
