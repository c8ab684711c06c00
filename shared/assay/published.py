"""Reads a document that Assay publishes, from an application's request path.

It uses the standard library only, and boto3 for an s3:// address.
"""

import json
import os
import threading
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any, Generic, TypeVar

from assay.errors import InputError

DOCUMENT_FORMAT = 1
"""Released clients refuse a higher one, so a document only ever gains fields."""
MAX_BYTES = 20_000_000
THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_WEB = ("https://", "http://")
_NETWORK_TIMEOUT = 5
_NEVER = float("-inf")

Parsed = TypeVar("Parsed")
_Fetched = tuple[bytes, str]
"""A document and its ETag."""


class PublishedDocument(Generic[Parsed]):
    """A copy that is read again in the background every `refresh` seconds. It is safe to share between threads.

    A request waits only when there is no usable copy, for at most `timeout` seconds. A copy older than `max_age` is
    not usable. `source` is a path, a URL or an s3:// address; in a folder or on a server, the document is `name`.
    """

    def __init__(
        self,
        source: str | Path | None,
        name: str,
        parse: Callable[[dict[str, Any]], Parsed],
        *,
        refresh: float,
        timeout: float,
        max_age: float,
        token: str | None = None,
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
        self._tag = ""
        self._token = (token or os.environ.get("ASSAY_TOKEN", "")).strip()
        self._sends_token = False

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
            if fetched := self._fetch():
                data, tag = fetched
                document = json.loads(data)
                if document["format_version"] > DOCUMENT_FORMAT:
                    raise ValueError("a newer Assay published it; upgrade prompt-assay")
                self._copy, self._tag = (monotonic(), self._parse(document)), tag
            else:
                self._copy = monotonic(), self._copy[1]
            self.last_error = None
        except (OSError, ImportError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            self.last_error = error
            warn("Cannot read %s: %r", self.address, error)

    def _fetch(self) -> _Fetched | None:
        """None if the document is still the one whose ETag is held."""
        if self.address.startswith("s3://"):
            return self._fetch_from_s3()
        if self.address.startswith(_WEB):
            return self._fetch_over_http()
        with Path(self.address).open("rb") as file:
            return file.read(MAX_BYTES), ""

    def _fetch_over_http(self) -> _Fetched | None:
        """The token goes only to a server that asks for one, so never to a bucket or a CDN, nor along a redirect."""
        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.parse import urlsplit
        from urllib.request import ProxyHandler, Request, build_opener

        request = Request(self.address, headers={"If-None-Match": self._tag} if self._tag else {})
        if self._sends_token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        proxies = ProxyHandler({} if urlsplit(self.address).hostname in THIS_MACHINE else None)
        try:
            with build_opener(proxies).open(request, timeout=_NETWORK_TIMEOUT) as response:
                return response.read(MAX_BYTES), response.headers.get("ETag", "")
        except HTTPError as error:
            error.close()
            if error.code == 304:
                return None
            if error.code != 401:
                raise
            if self._sends_token or not self._token:
                raise OSError("status 401; set ASSAY_TOKEN to the server's token") from None
            self._sends_token = True
            return self._fetch_over_http()
        except HTTPException as error:
            raise OSError(error) from error

    def _fetch_from_s3(self) -> _Fetched | None:
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        bucket, _, key = self.address.removeprefix("s3://").partition("/")
        try:
            if self._s3 is None:
                config = Config(connect_timeout=_NETWORK_TIMEOUT, read_timeout=_NETWORK_TIMEOUT)
                self._s3 = boto3.Session().client("s3", config=config)
            found = self._s3.get_object(Bucket=bucket, Key=key, **({"IfNoneMatch": self._tag} if self._tag else {}))
            return found["Body"].read(MAX_BYTES), found["ETag"]
        except (BotoCoreError, ClientError) as error:
            if isinstance(error, ClientError) and error.response["ResponseMetadata"]["HTTPStatusCode"] == 304:
                return None
            raise OSError(error) from error


def warn(message: str, *values: object) -> None:
    import logging

    logging.getLogger("assay").warning(message, *values)


def _address(source: str, name: str) -> str:
    if "://" not in source:
        return str(Path(source, name)) if source.endswith("/") or Path(source).is_dir() else source
    if not source.startswith((*_WEB, "s3://")):
        raise InputError(f"{source}: the published document is read from a path, a URL or an s3:// address")
    has_no_path = "/" not in source.partition("://")[2]
    return f"{source.rstrip('/')}/{name}" if has_no_path or source.endswith("/") else source
