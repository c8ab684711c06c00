"""What arrives while a deployed store is being upgraded. It is redacted, and waits in the failures bucket."""

import logging
from collections.abc import Callable, Iterator
from itertools import chain, islice
from uuid import uuid4

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.incoming import Incoming
from assay.conversations.intake.ingest import Ingest, Prepared
from assay.conversations.intake.losses import Lost
from assay.conversations.intake.tickets import SqsQueue
from assay.conversations.pipeline import pipeline_of
from assay.errors import AssayError, cause_of
from assay.files.text import plural
from assay.parallel import in_order
from assay.records import Record, now
from assay.runtime import Runtime
from assay.storage.ports import load_blob
from assay.storage.s3 import S3Blobs

FOLDER = "held"
_BLOBS_AT_ONCE = 16


class Held(Record):
    records: list[Incoming | Lost]


class HoldingIngest(Ingest):
    def store_groups(self, groups: list[list[Prepared]]) -> Iterator[IntakeResult]:
        records = list(chain(*groups))
        if waiting := [each for each in records if not isinstance(each, IntakeResult)]:
            key = f"{FOLDER}/{now():%Y%m%d%H%M%S%f}-{uuid4().hex}.json"
            _bucket(self.pipeline.runtime).put(key, Held(records=waiting).model_dump_json().encode())
        for each in records:
            if isinstance(each, Lost):
                yield each.result()
            else:
                yield IntakeResult("stored", place=each.place) if isinstance(each, Incoming) else each


def store_held(runtime: Runtime, has_time: Callable[[], bool] = lambda: True) -> bool:
    """The oldest first; says whether there was any. What fails stays, and is raised once the rest is stored."""
    if not (runtime.deployment and runtime.deployment.resources.failures_bucket):
        return False
    keys, found, failed = _bucket(runtime).keys(FOLDER), False, 0
    while has_time() and (batch := list(islice(keys, _BLOBS_AT_ONCE))):
        found = True
        if not _store(runtime, batch):
            failed += sum(not _store(runtime, [key]) for key in batch)
    if failed:
        raise AssayError(f"{plural(failed, 'event')} that waited for the upgrade could not be stored yet; try again")
    return found


def _store(runtime: Runtime, keys: list[str]) -> bool:
    bucket, workers = _bucket(runtime), runtime.host.io_workers
    try:
        found = filter(None, in_order(lambda key: load_blob(bucket, key, Held), keys, workers))
        list(Ingest(pipeline_of(runtime), SqsQueue(runtime)).store_all(each for held in found for each in held.records))
    except Exception as error:  # noqa: BLE001
        logging.getLogger(__name__).warning("warning: %s could not be stored: %s", keys[0], cause_of(error))
        return False
    in_order(bucket.delete, keys, workers)
    return True


def _bucket(runtime: Runtime) -> S3Blobs:
    return S3Blobs(runtime.aws.client("s3"), runtime.aws.resources.failures_bucket)
