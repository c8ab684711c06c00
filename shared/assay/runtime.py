"""The one place that wires settings to adapters, for a laptop and for AWS."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from assay.errors import InputError
from assay.llm.gateway import Gateway
from assay.llm.providers import connect
from assay.settings import Settings, load_settings
from assay.storage.dynamodb import DynamoItems
from assay.storage.folder import FolderBlobs
from assay.storage.ports import Blobs, Items
from assay.storage.s3 import S3Blobs
from assay.storage.sqlite import SqliteItems

LAMBDA_MARGIN = 15
"""Seconds that a handler keeps back to store what it has and to return."""


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._clients: dict[str, Any] = {}
        self._lock = threading.Lock()
        self.blobs: Blobs
        self.items: Items
        if resources := settings.resources:
            self.blobs = S3Blobs(self.client("s3"), resources.bucket)
            self.items = DynamoItems(self.client("dynamodb"), resources.table)
        else:
            try:
                settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.blobs = FolderBlobs(settings.home / "blobs")
            except OSError as error:
                raise InputError(f"{settings.home}: {error.strerror}; set ASSAY_HOME to a writable folder") from None
            self.items = SqliteItems(settings.home / "items.sqlite")
        self.gateway = Gateway(settings, self.blobs, self.items, lambda: connect(settings, self._key))

    def client(self, service: str) -> Any:
        """A shared boto3 client."""
        import boto3
        from botocore.config import Config

        with self._lock:
            if service not in self._clients:
                config = Config(
                    retries={"mode": "standard", "max_attempts": 8},
                    max_pool_connections=max(self.settings.concurrency, 10),
                    connect_timeout=5,
                    read_timeout=30,
                )
                self._clients[service] = boto3.client(service, config=config)  # type: ignore[call-overload]
            return self._clients[service]

    def secret(self, arn: str) -> str:
        value: str = self.client("secretsmanager").get_secret_value(SecretId=arn)["SecretString"]
        return value.strip()

    def close(self) -> None:
        self.gateway.close()
        if isinstance(self.items, SqliteItems):
            self.items.close()

    def _key(self, variable: str) -> tuple[str, str]:
        """The provider's key, and how to correct it."""
        if self.settings.resources and (arn := self.settings.resources.api_key_secret):
            return self.secret(arn), f"Put a valid key in the secret {arn}"
        return os.environ.get(variable, "").strip(), f"Set {variable} to a valid key"


_current: Runtime | None = None


def current() -> Runtime:
    """The runtime of a handler: built from the environment in a Lambda, given by `using` anywhere else."""
    global _current
    if _current is None:
        _current = Runtime(load_settings())
    return _current


@contextmanager
def using(runtime: Runtime) -> Iterator[Runtime]:
    global _current
    before, _current = _current, runtime
    try:
        yield runtime
    finally:
        _current = before


def seconds_left(context: Any) -> float:
    """How long a handler may work, from its Lambda context."""
    return float(context.get_remaining_time_in_millis()) / 1000 - LAMBDA_MARGIN
