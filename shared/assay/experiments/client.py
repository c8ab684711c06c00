"""What an application calls on each request. It uses the standard library only, and boto3 for an s3:// address."""

import json
import os
import threading
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from assay.errors import InputError
from assay.experiments.assignment import CONTROL, assign

DOCUMENT = "experiments.json"
DOCUMENT_FORMAT = 1
MAX_BYTES = 20_000_000
_NETWORK_TIMEOUT = 5


class Choice(NamedTuple):
    """How to serve one user. Where a field is None, use your application's own default."""

    variant: str
    prompt: str | None
    model: str | None
    settings: dict[str, Any]
    assignments: dict[str, str]
    """Record this in the conversation. It is empty for a user who gets control without being in the experiment."""


class _Experiment(NamedTuple):
    seed: str
    coverage: float
    weights: dict[str, float]
    served: dict[str, Choice]
    control: Choice


class ExperimentClient:
    """Keep one for the life of the process; it is safe to share between threads.

    `source` is a path, an https URL or an s3:// address; by default, the document under ASSAY_HOME. It is read again
    in the background every `refresh` seconds. A request waits only when there is no usable copy, for at most
    `timeout` seconds. A copy older than `max_age` is not used, so that an outage cannot keep a paused candidate alive.
    """

    def __init__(
        self, source: str | Path | None = None, *, refresh: float = 30, timeout: float = 1, max_age: float = 3600
    ) -> None:
        self._source = str(source or Path(os.environ.get("ASSAY_HOME") or ".assay", DOCUMENT))
        if "://" in self._source and not self._source.startswith(("https://", "s3://")):
            raise InputError(f"{source}: the published document is read from a path, an https URL or an s3:// address")
        self._refresh, self._timeout, self._max_age = refresh, timeout, max(max_age, refresh)
        self._copy: tuple[float, dict[str, _Experiment]] = (float("-inf"), {})
        self._tried = float("-inf")
        self._failing = False
        self._reader = threading.Thread()
        self._lock = threading.Lock()
        self._s3: Any = None

    def choose(self, experiment: str, user_id: str | int) -> Choice:
        """The user's variant. Control, if the document cannot be read, or the experiment or their cohort is paused."""
        found = self._experiments().get(experiment)
        if found is None:
            return Choice(CONTROL, None, None, {}, {})
        name = assign(user_id, seed=found.seed, weights=found.weights, coverage=found.coverage)
        choice = found.served.get(name or "", found.control)
        return choice._replace(settings=dict(choice.settings), assignments=dict(choice.assignments))

    def _experiments(self) -> dict[str, _Experiment]:
        now = monotonic()
        with self._lock:
            if now - self._tried >= self._refresh and not self._reader.is_alive():
                self._tried, self._reader = now, threading.Thread(target=self._read, daemon=True)
                self._reader.start()
            reader, deadline = self._reader, self._tried + self._timeout
        if now - self._copy[0] > self._max_age and not self._failing:
            reader.join(max(deadline - now, 0))
        read_at, experiments = self._copy
        return experiments if now - read_at <= self._max_age else {}

    def _read(self) -> None:
        try:
            self._copy, self._failing = (monotonic(), _parse(self._fetch())), False
        except (OSError, ImportError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            import logging

            self._failing = True
            logging.getLogger("assay").warning("Cannot read the experiments in %s: %r", self._source, error)

    def _fetch(self) -> bytes:
        if self._source.startswith("s3://"):
            return self._fetch_from_s3()
        if not self._source.startswith("https://"):
            with Path(self._source).open("rb") as file:
                return file.read(MAX_BYTES)
        from http.client import HTTPException
        from urllib.request import urlopen

        try:
            with urlopen(self._source, timeout=_NETWORK_TIMEOUT) as response:
                return bytes(response.read(MAX_BYTES))
        except HTTPException as error:
            raise OSError(error) from error

    def _fetch_from_s3(self) -> bytes:
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        bucket, _, key = self._source.removeprefix("s3://").partition("/")
        try:
            if self._s3 is None:
                config = Config(connect_timeout=_NETWORK_TIMEOUT, read_timeout=_NETWORK_TIMEOUT)
                self._s3 = boto3.Session().client("s3", config=config)
            return bytes(self._s3.get_object(Bucket=bucket, Key=key or DOCUMENT)["Body"].read(MAX_BYTES))
        except (BotoCoreError, ClientError) as error:
            raise OSError(error) from error


def _parse(data: bytes) -> dict[str, _Experiment]:
    """Everything that `choose` relies on is checked here, off the request path."""
    document = json.loads(data)
    if document["format_version"] > DOCUMENT_FORMAT:
        raise ValueError("a newer Assay published it; upgrade prompt-assay")
    experiments = {}
    for name, each in document["experiments"].items():
        weights, choices, served = {}, {}, {}
        for variant in each["variants"]:
            key = variant["name"]
            weights[key] = float(variant["weight"])
            choices[key] = Choice(key, variant["prompt"], variant["model"], dict(variant["settings"]), {})
            if not variant["paused"]:
                served[key] = choices[key]._replace(assignments={name: key})
        if not all(weight >= 0 for weight in weights.values()):
            raise ValueError(f"{name} has a weight below 0")
        experiments[name] = _Experiment(str(each["seed"]), float(each["coverage"]), weights, served, choices[CONTROL])
    return experiments
