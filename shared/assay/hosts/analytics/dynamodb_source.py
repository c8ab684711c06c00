"""An environment's changed rows. A Lambda copies their keys from the table's stream to files in S3."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from assay.hosts.analytics.ports import FOLLOWED, ChangedRows, RowKey, SourceRow
from assay.parallel import as_finished, in_order
from assay.storage.ports import Blobs, contended, tries

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

CHANGES = "changes"
_WORKERS = 8
_KEYS_A_REQUEST = 100
_MOST_CHANGES = 100_000
_MOST_FILES = 2000


def log_changes(log: Blobs, keys: Iterable[RowKey]) -> None:
    distinct = sorted(set(keys))
    for prefix in FOLLOWED:
        if followed := [key for key in distinct if key[0].startswith(prefix)]:
            log.put(f"{CHANGES}/{prefix}{time.time_ns()}-{uuid4().hex[:8]}.json", json.dumps(followed).encode())


class DynamoSource:
    def __init__(self, client: "DynamoDBClient", table: str, log: Blobs | None) -> None:
        """Without `log`, no change is known, so each reader has to scan."""
        self._db = client
        self._table = table
        self._log = log

    def log_id(self) -> str:
        return "stream" if self._log else uuid4().hex

    def changes(self, prefix: str) -> ChangedRows:
        if (log := self._log) is None:
            return ChangedRows([], acknowledge=lambda: None, more=False)
        names = list(islice(log.keys(f"{CHANGES}/{prefix.rstrip('/')}"), _MOST_FILES + 1))
        keys: set[RowKey] = set()
        taken: list[str] = []
        for name, data in as_finished(lambda name: (name, log.get(name)), names[:_MOST_FILES], _WORKERS):
            keys.update(map(tuple, json.loads(data or "[]")))
            taken.append(name)
            if len(keys) >= _MOST_CHANGES:
                break
        return ChangedRows(sorted(keys), partial(in_order, log.delete, taken, _WORKERS), len(taken) < len(names))

    def read(self, keys: Sequence[RowKey]) -> Iterator[SourceRow]:
        batches = (keys[at : at + _KEYS_A_REQUEST] for at in range(0, len(keys), _KEYS_A_REQUEST))
        for rows in as_finished(self._read_batch, batches, _WORKERS):
            yield from rows

    def _read_batch(self, keys: Sequence[RowKey]) -> Iterable[SourceRow]:
        rows = {key: SourceRow(*key, None) for key in keys}
        asked = [{"pk": {"S": partition}, "sk": {"S": key}} for partition, key in keys]
        request: Any = {self._table: {"Keys": asked, "ConsistentRead": True}}
        for _ in tries():
            reply = self._db.batch_get_item(RequestItems=request)
            rows |= {(row.partition, row.key): row for row in map(_row, reply["Responses"].get(self._table, []))}
            if not (request := reply.get("UnprocessedKeys")):
                return rows.values()
        raise contended(f"the table {self._table}")

    def scan(self, prefix: str, cursor: str) -> tuple[list[SourceRow], str | None]:
        """A parallel scan. The cursor holds, for each part that is not finished, its last key."""
        places: list[tuple[int, Any]] = json.loads(cursor) if cursor else [(part, None) for part in range(_WORKERS)]

        def page(place: tuple[int, Any]) -> Mapping[str, Any]:
            part, last_key = place
            start: dict[str, Any] = {"ExclusiveStartKey": last_key} if last_key else {}
            return self._db.scan(
                TableName=self._table,
                ConsistentRead=True,
                FilterExpression="begins_with(pk, :prefix)",
                ExpressionAttributeValues={":prefix": {"S": prefix}},
                Segment=part,
                TotalSegments=_WORKERS,
                **start,
            )

        pages = dict(zip((part for part, _ in places), in_order(page, places, _WORKERS), strict=True))
        left = [(part, each["LastEvaluatedKey"]) for part, each in pages.items() if each.get("LastEvaluatedKey")]
        return [_row(item) for each in pages.values() for item in each["Items"]], json.dumps(left) if left else None


def _row(item: Mapping[str, Any]) -> SourceRow:
    expires = float(item["expires"]["N"]) if "expires" in item else None
    return SourceRow(item["pk"]["S"], item["sk"]["S"], item["document"]["S"], expires)
