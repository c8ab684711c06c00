"""An environment's changed rows. A Lambda copies their keys from the table's stream to files in S3."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from assay.hosts.analytics.ports import FOLLOWED, ChangedRows, RowKey, SourceRow
from assay.parallel import as_finished, in_order
from assay.storage.dynamodb import DynamoItems
from assay.storage.ports import Blobs, contended, tries

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

CHANGES = "changes"
_WORKERS = 8
_SHARDS = 16
_KEYS_A_REQUEST = 100
_MOST_CHANGES = 100_000
_MOST_FILES = 2000


def log_changes(log: Blobs, keys: Iterable[RowKey]) -> None:
    distinct = sorted(set(keys))
    for prefix in FOLLOWED:
        if followed := [key for key in distinct if key[0].startswith(prefix)]:
            log.put(f"{CHANGES}/{prefix}{time.time_ns()}-{uuid4().hex[:8]}.json", json.dumps(followed).encode())


class DynamoSource:
    def __init__(self, client: "DynamoDBClient", table: str, log: Blobs) -> None:
        self._db = client
        self._table = table
        self._log = log

    def log_id(self) -> str:
        return "stream"

    def changes(self, prefix: str) -> ChangedRows:
        log = self._log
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
        return chain.from_iterable(as_finished(self._read_batch, batches, _WORKERS))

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
        """A page each from several partitions. The cursor holds those that are not finished, with their last keys."""
        places = json.loads(cursor) if cursor else [(partition, None) for partition in self._partitions(prefix)]
        pages = in_order(lambda place: self._page(*place), places[:_WORKERS], _WORKERS)
        last_keys = [page["LastEvaluatedKey"] for page in pages if page.get("LastEvaluatedKey")]
        left = [*((key["pk"]["S"], key) for key in last_keys), *places[_WORKERS:]]
        return [_row(item) for page in pages for item in page["Items"]], json.dumps(left) if left else None

    def _partitions(self, prefix: str) -> list[str]:
        """DynamoDB cannot list partitions, so this follows how `Ledger` and `VerdictStore` name theirs."""
        if prefix == "spend/":
            return [f"{prefix}{shard}" for shard in range(_SHARDS)]
        judges = DynamoItems(self._db, self._table).query("judge-versions")
        return [f"{prefix}{judge.key}/{shard:x}" for judge in judges for shard in range(_SHARDS)]

    def _page(self, partition: str, last_key: Any) -> Mapping[str, Any]:
        asked: dict[str, Any] = {"ExclusiveStartKey": last_key} if last_key else {}
        asked |= {"KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": {":pk": {"S": partition}}}
        return self._db.query(TableName=self._table, ConsistentRead=True, **asked)


def _row(item: Mapping[str, Any]) -> SourceRow:
    expires = float(item["expires"]["N"]) if "expires" in item else None
    return SourceRow(item["pk"]["S"], item["sk"]["S"], item["document"]["S"], expires)
