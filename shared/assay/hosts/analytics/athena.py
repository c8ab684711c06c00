"""The warehouse in S3, queried by Athena.

Each Glue table has one partition column, `segment`, whose values a query names. So Athena reads exactly the files of
one manifest, and nothing has to be registered when they change.
"""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from assay.errors import AssayError, InputError
from assay.hosts.analytics.dynamodb_source import DynamoSource
from assay.hosts.analytics.ports import Query, QueryRows, RowSource, SegmentUnreadable, literal
from assay.settings.resources import Resources
from assay.storage.ports import Items
from assay.storage.s3 import S3Blobs

FACTS = "facts"
_MOST_PARTITIONS = 1000
"""Athena's limit on the values in one IN list for such a column."""
_LONGEST_QUERY = 600
_TRIES = 3
_USER_ERROR = 2
_OPENING = re.compile(r"(?:\s|--[^\n]*\n|/\*.*?\*/)*+(?P<with>with\s+(?P<recursive>recursive\s)?)?", re.I | re.S)
_READERS: dict[str, Callable[[str], Any]] = {
    "boolean": lambda text: text == "true",
    **dict.fromkeys(("tinyint", "smallint", "integer", "bigint"), int),
    **dict.fromkeys(("float", "real", "double", "decimal"), float),
    "date": date.fromisoformat,
    "timestamp": lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC),
}


def glue_table(table: str) -> str:
    return f"{table}_facts"


def statement(sql: str, views: Mapping[str, str]) -> str:
    """The query as Athena takes it. It starts with WITH, so it can only read."""
    opening = _OPENING.match(sql)
    assert opening
    named = ", ".join(f"{name} AS ({view})" for name, view in (views or {"no_views": "SELECT 1 AS one"}).items())
    start = "WITH RECURSIVE" if opening["recursive"] else "WITH"
    return f"{start} {named}{',' if opening['with'] else ''}\n{sql[opening.end() :]}"


def typed(columns: Sequence[Mapping[str, Any]], cells: Sequence[str | None]) -> list[Any]:
    """Athena returns every value as text. Maps and arrays stay so."""
    readers = (_READERS.get(column["Type"], str) for column in columns)
    return [None if cell is None else read(cell) for read, cell in zip(readers, cells, strict=True)]


class AthenaAnalytics:
    scheduled = True

    def __init__(self, client: Callable[[str], Any], resources: Resources, manifests: Items) -> None:
        self._files = S3Blobs(client("s3"), resources.warehouse_bucket)
        self.source: RowSource = DynamoSource(client("dynamodb"), resources.table, self._files)
        self.manifests = manifests
        self._client = client
        self._bucket = resources.warehouse_bucket
        self._name = resources.warehouse

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        with TemporaryDirectory(prefix="assay-") as folder:
            yield Path(folder)

    def segments(self, table: str) -> set[str]:
        folders = (key.split("/")[2] for key in self._files.keys(f"{FACTS}/{table}"))
        return {each.removeprefix("segment=") for each in folders if each.startswith("segment=")}

    def fetch(self, table: str, segment: str, workspace: Path) -> Path:
        file = workspace / f"{segment}.parquet"
        if not file.exists():
            self._client("s3").download_file(self._bucket, _key(table, segment), str(file))
        return file

    def store(self, table: str, segment: str, file: Path) -> None:
        self._client("s3").upload_file(str(file), self._bucket, _key(table, segment))
        file.unlink()

    def delete(self, table: str, segment: str) -> None:
        self._files.delete(_key(table, segment))

    @staticmethod
    def relation(table: str, segments: Sequence[str]) -> str:
        lists = (segments[at : at + _MOST_PARTITIONS] for at in range(0, len(segments), _MOST_PARTITIONS))
        select = f"SELECT * FROM {glue_table(table)} WHERE segment IN"
        selects = (f"{select} ({', '.join(map(literal, each))})" for each in lists)
        return f"({' UNION ALL '.join(selects)})"

    def lookup(self, column: str, values: Mapping[str, str]) -> str:
        cases = " ".join(f"WHEN {literal(key)} THEN {literal(value)}" for key, value in values.items())
        return f"CASE {column} {cases} END"

    def run(self, query: Query, views: Mapping[str, str]) -> QueryRows:
        for _ in range(_TRIES):
            execution, status = self._execute(statement(query.sql, views))
            if status["State"] == "SUCCEEDED":
                return self._results(execution)
            if not status.get("AthenaError", {}).get("Retryable"):
                break
        reason = status.get("StateChangeReason") or status["State"]
        if "HIVE_CANNOT_OPEN_SPLIT" in reason:
            raise SegmentUnreadable(f"Athena could not read the warehouse: {reason}")
        by_user = status.get("AthenaError", {}).get("ErrorCategory") == _USER_ERROR
        raise (InputError if by_user else AssayError)(f"the query failed in Athena: {reason}")

    def _execute(self, sql: str) -> tuple[str, Mapping[str, Any]]:
        athena = self._client("athena")
        try:
            where = {"WorkGroup": self._name, "QueryExecutionContext": {"Database": self._name}}
            execution = athena.start_query_execution(QueryString=sql, **where)["QueryExecutionId"]
        except athena.exceptions.InvalidRequestException as error:
            raise InputError(f"Athena refused the query: {error.response['Error']['Message']}") from None
        give_up_at, pause = time.monotonic() + _LONGEST_QUERY, 0.1
        while time.monotonic() < give_up_at:
            status = athena.get_query_execution(QueryExecutionId=execution)["QueryExecution"]["Status"]
            if status["State"] not in ("QUEUED", "RUNNING"):
                return execution, status
            time.sleep(pause)
            pause = min(pause * 1.5, 2)
        athena.stop_query_execution(QueryExecutionId=execution)
        raise AssayError(f"Athena did not answer in {_LONGEST_QUERY} seconds (query {execution}); try again")

    def _results(self, execution: str) -> QueryRows:
        listing = self._client("athena").get_paginator("get_query_results")
        pages = (page["ResultSet"] for page in listing.paginate(QueryExecutionId=execution))
        first = next(pages)
        columns = first["ResultSetMetadata"]["ColumnInfo"]
        # The first row repeats the columns' names.
        rows = chain(first["Rows"][1:], (row for page in pages for row in page["Rows"]))
        values = (typed(columns, [cell.get("VarCharValue") for cell in row["Data"]]) for row in rows)
        return QueryRows([column["Name"] for column in columns], values)

    def close(self) -> None:
        pass


def _key(table: str, segment: str) -> str:
    return f"{FACTS}/{table}/segment={segment}/rows.parquet"
