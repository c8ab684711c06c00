"""Reads a document that Assay publishes, from an application's request path.

It uses the standard library only, and boto3 for an s3:// address.
"""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any, Generic, TypeVar

from assay.errors import InputError

MAX_BYTES = 20_000_000
_NETWORK_TIMEOUT = 5
_NEVER = float("-inf")

Parsed = TypeVar("Parsed")


class PublishedDocument(Generic[Parsed]):
    """A copy that is read again in the background every `refresh` seconds. It is safe to share between threads.

    A request waits only when there is no usable copy, for at most `timeout` seconds. A copy older than `max_age` is
    not usable. `source` is a path, an https URL or an s3:// address; if it is a folder, the document is `name` in it.
    """

    def __init__(
        self,
        source: str | Path | None,
        name: str,
        parse: Callable[[bytes], Parsed],
        *,
        refresh: float,
        timeout: float,
        max_age: float,
    ) -> None:
        self.address = _address(str(source or Path(os.environ.get("ASSAY_HOME") or ".assay", name)), name)
        self.last_error: Exception | None = None
        self._parse = parse
        self._refresh, self._timeout, self._max_age = refresh, timeout, max(max_age, refresh)
        self._copy: tuple[float, Parsed | None] = (_NEVER, None)
        self._tried = _NEVER
        self._reader = threading.Thread()
        self._lock = threading.Lock()
        self._s3: Any = None

    def get(self, *, patient: bool = False) -> Parsed | None:
        """None if there is no usable copy. After a failed read, only a `patient` caller waits for the next."""
        now = monotonic()
        with self._lock:
            if now - self._tried >= self._refresh and not self._reader.is_alive():
                self._tried, self._reader = now, threading.Thread(target=self._read, daemon=True)
                self._reader.start()
            reader, deadline = self._reader, self._tried + self._timeout
        if self._usable(now) is None and (patient or not self.last_error):
            reader.join(max(deadline - now, 0))
        return self._usable(now)

    def _usable(self, now: float) -> Parsed | None:
        read_at, parsed = self._copy
        return parsed if now - read_at <= self._max_age else None

    def _read(self) -> None:
        try:
            self._copy, self.last_error = (monotonic(), self._parse(self._fetch())), None
        except (OSError, ImportError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            import logging

            self.last_error = error
            logging.getLogger("assay").warning("Cannot read %s: %r", self.address, error)

    def _fetch(self) -> bytes:
        if self.address.startswith("s3://"):
            return self._fetch_from_s3()
        if not self.address.startswith("https://"):
            with Path(self.address).open("rb") as file:
                return file.read(MAX_BYTES)
        from http.client import HTTPException
        from urllib.request import urlopen

        try:
            with urlopen(self.address, timeout=_NETWORK_TIMEOUT) as response:
                return bytes(response.read(MAX_BYTES))
        except HTTPException as error:
            raise OSError(error) from error

    def _fetch_from_s3(self) -> bytes:
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        bucket, _, key = self.address.removeprefix("s3://").partition("/")
        try:
            if self._s3 is None:
                config = Config(connect_timeout=_NETWORK_TIMEOUT, read_timeout=_NETWORK_TIMEOUT)
                self._s3 = boto3.Session().client("s3", config=config)
            return bytes(self._s3.get_object(Bucket=bucket, Key=key)["Body"].read(MAX_BYTES))
        except (BotoCoreError, ClientError) as error:
            raise OSError(error) from error


def _address(source: str, name: str) -> str:
    if "://" not in source:
        return str(Path(source, name)) if source.endswith("/") or Path(source).is_dir() else source
    if not source.startswith(("https://", "s3://")):
        raise InputError(f"{source}: the published document is read from a path, an https URL or an s3:// address")
    is_bare_bucket = source.startswith("s3://") and "/" not in source.removeprefix("s3://")
    return f"{source.rstrip('/')}/{name}" if is_bare_bucket or source.endswith("/") else source
