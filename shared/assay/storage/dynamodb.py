"""Items in a DynamoDB table with string keys `pk` and `sk`, and its time to live on `expires`."""

import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from assay.records import Record
from assay.storage.ports import Item, encode, new_revision

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient


class DynamoItems:
    def __init__(self, client: "DynamoDBClient", table: str) -> None:
        self._db = client
        self._table = table

    def get(self, partition: str, key: str) -> Item | None:
        row = self._db.get_item(TableName=self._table, Key=_key(partition, key), ConsistentRead=True).get("Item")
        return _live_item(row) if row else None

    def put(
        self,
        partition: str,
        key: str,
        record: Record,
        *,
        replacing: Item | None = None,
        expires: datetime | None = None,
    ) -> bool:
        mine = {"N": str(new_revision())}
        row = {**_key(partition, key), "document": {"S": encode(record)}, "revision": mine}
        if expires:
            row["expires"] = {"N": str(int(expires.timestamp()))}
        condition = "revision = :was" if replacing else "attribute_not_exists(pk) OR expires <= :was"
        was = replacing.revision if replacing else int(time.time())
        try:
            # When a reply is lost, botocore sends the write again; finding its own revision, it must succeed.
            self._db.put_item(
                TableName=self._table,
                Item=row,
                ConditionExpression=f"{condition} OR revision = :mine",
                ExpressionAttributeValues={":was": {"N": str(was)}, ":mine": mine},
            )
        except self._db.exceptions.ConditionalCheckFailedException:
            return False
        return True

    def query(self, partition: str, prefix: str = "", after: str = "") -> Iterator[Item]:
        start: dict[str, Any] = {"ExclusiveStartKey": _key(partition, after)} if after else {}
        pages = self._db.get_paginator("query").paginate(
            TableName=self._table,
            ConsistentRead=True,
            KeyConditionExpression="pk = :pk" + (" AND begins_with(sk, :prefix)" if prefix else ""),
            ExpressionAttributeValues={":pk": {"S": partition}, **({":prefix": {"S": prefix}} if prefix else {})},
            **start,
        )
        return (item for page in pages for row in page["Items"] if (item := _live_item(row)))

    def delete(self, partition: str, key: str) -> None:
        self._db.delete_item(TableName=self._table, Key=_key(partition, key))


def _key(partition: str, key: str) -> dict[str, Any]:
    return {"pk": {"S": partition}, "sk": {"S": key}}


def _live_item(row: Mapping[str, Any]) -> Item | None:
    """DynamoDB goes on returning an expired row for days."""
    expires = int(row["expires"]["N"]) if "expires" in row else None
    item = Item(row["sk"]["S"], row["document"]["S"], int(row["revision"]["N"]), expires)
    return item if expires is None or expires > time.time() else None
