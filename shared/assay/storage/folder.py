"""Blobs as files in a folder."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from assay.errors import StorageError

_KEY = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)*", re.ASCII)


class FolderBlobs:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._drafts = root / ".drafts"
        self._drafts.mkdir(parents=True, exist_ok=True)
        # What a killed writer left may hold a user's text. A live writer's draft is seconds old.
        for draft in self._drafts.iterdir():
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > 60:
                    draft.unlink()

    def put(self, key: str, data: bytes) -> bool:
        # A link fails when the name is taken.
        return self._write(key, data, os.link)

    def replace(self, key: str, data: bytes, age_of: str) -> None:
        """For migrations only. It gets the age of the blob `age_of`, by which it expires."""

        def with_its_age(draft: Path, path: Path) -> None:
            written = self._path(age_of).stat().st_mtime
            os.utime(draft, (written, written))
            draft.replace(path)

        self._write(key, data, with_its_age)

    def age_that_replace_resets(self, key: str) -> None:
        return None

    def _write(self, key: str, data: bytes, name_draft: Callable[[Path, Path], None]) -> bool:
        """A blob gets its name once it is whole, so a killed writer leaves no half blob."""
        path = self._path(key)
        draft = self._drafts / uuid4().hex
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(data)
            name_draft(draft, path)
        except OSError as error:
            if isinstance(error, FileExistsError) and path.exists():
                return False
            raise self._failure(error) from None
        finally:
            with suppress(OSError):
                draft.unlink()
        return True

    def get(self, key: str) -> bytes | None:
        try:
            return self._path(key).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._failure(error) from None

    def keys(self, folder: str, after: str = "") -> Iterator[str]:
        found = []
        for parent, _, names in os.walk(self._path(folder)):
            prefix = Path(parent).relative_to(self.root).as_posix()
            found += [f"{prefix}/{name}" for name in names]
        # File managers leave files of their own, such as .DS_Store.
        return iter(sorted(key for key in found if key > after and _KEY.fullmatch(key)))

    def delete(self, key: str) -> None:
        try:
            self._path(key).unlink(missing_ok=True)
        except OSError as error:
            raise self._failure(error) from None

    def _failure(self, error: OSError) -> StorageError:
        return StorageError(f"{self.root}: {error.strerror}; check its free space and permissions, then try again")

    def _path(self, key: str) -> Path:
        if not _KEY.fullmatch(key):
            raise ValueError(f"not a blob key: {key!r}")
        return self.root / key
