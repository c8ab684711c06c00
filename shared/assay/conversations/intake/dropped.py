"""A file dropped in S3, which may hold more than one invocation can take."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import islice

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.ingest import Ingest
from assay.conversations.logs.outcomes import Read
from assay.errors import AssayError
from assay.records import Record, digest, now
from assay.storage.ports import Partition

_READ_AHEAD = 64
"""Few enough records to store in the time that is left when reading stops."""
_LONGEST_KEPT = timedelta(days=14)


class Unfinished(AssayError):
    """Raised so that Lambda delivers the event again."""


class FilePosition(Record):
    taken: int = 0


_POSITIONS = Partition("dropped", FilePosition)


def take_file(ingest: Ingest, bucket: str, key: str, has_time: Callable[[], bool]) -> Iterator[IntakeResult]:
    """Goes on after the records that an earlier invocation took."""
    runtime = ingest.pipeline.runtime
    found = runtime.aws.client("s3").get_object(Bucket=bucket, Key=key)
    name, place = digest(bucket, key, found["ETag"]), f"s3://{bucket}/{key}"
    stored = _POSITIONS.get(runtime.items, name)
    taken, stopped_at = stored.taken if stored else 0, None

    def in_time() -> Iterator[Read]:
        nonlocal stopped_at
        for number, record in islice(enumerate(ingest.read(found["Body"], place, streamed=False)), taken, None):
            if not has_time():
                stopped_at = number
                return
            yield record

    yield from ingest.take_all(in_time(), ahead=_READ_AHEAD)
    if stopped_at is not None:
        _POSITIONS.put(runtime.items, name, FilePosition(taken=stopped_at), now() + _LONGEST_KEPT)
        raise Unfinished(f"a dropped file goes on after record {stopped_at:,} in the next try")
    if stored:
        _POSITIONS.delete(runtime.items, name)
