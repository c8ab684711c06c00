"""An environment with a warehouse, on moto. moto runs no SQL, so DuckDB answers for Athena here.

That proves the wiring, and `make trino` the dialect.
"""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import boto3
import duckdb

from assay.hosts.analytics.athena import FACTS, glue_table
from assay.warehouse.tables import TABLES
from assay_functions import record_changes, scheduled

BUCKET = "facts"
_TYPES = {"HUGEINT": "bigint"}
_PAGE = 1000


def with_warehouse(resources):
    """Call it before building the runtime, and give that to `Deployed`."""
    boto3.client("s3").create_bucket(Bucket=BUCKET)
    stream = {"StreamEnabled": True, "StreamViewType": "KEYS_ONLY"}
    boto3.client("dynamodb").update_table(TableName=resources.table, StreamSpecification=stream)
    return resources.model_copy(update={"warehouse": "assay_test", "warehouse_bucket": BUCKET})


class Deployed:
    """The stream's trigger, the schedule and Athena, for the current runtime."""

    def __init__(self, runtime):
        self.statements = []
        self.failures = []
        """Statuses to answer the next queries with."""
        self.table_requests = Counter()
        self._results = {}
        self._s3, self._streams = boto3.client("s3"), boto3.client("dynamodbstreams")
        arn = boto3.client("dynamodb").describe_table(TableName=runtime.aws.resources.table)["Table"]["LatestStreamArn"]
        [shard] = self._streams.describe_stream(StreamArn=arn)["StreamDescription"]["Shards"]
        start = {"StreamArn": arn, "ShardId": shard["ShardId"], "ShardIteratorType": "TRIM_HORIZON"}
        self._iterator = self._streams.get_shard_iterator(**start)["ShardIterator"]
        events = runtime.aws.client("athena").meta.events
        events.register("before-parameter-build.athena", lambda params, context, **_: context.update(asked=params))
        events.register("before-call.athena", self._answer)
        runtime.aws.client("dynamodb").meta.events.register("before-call.dynamodb", self._count)

    def deliver(self, times=1):
        """Give the stream's new records to their Lambda."""
        while (page := self._streams.get_records(ShardIterator=self._iterator))["Records"]:
            self._iterator = page["NextShardIterator"]
            for _ in range(times):
                record_changes.handler({"Records": page["Records"]}, None)

    def settle(self):
        self.deliver()
        assert scheduled.compact_warehouse({}, None) == {"finished": True}

    def files(self):
        keys = [each["Key"] for each in self._s3.list_objects_v2(Bucket=BUCKET).get("Contents", [])]
        return {key: self._s3.get_object(Bucket=BUCKET, Key=key)["Body"].read() for key in keys}

    def _count(self, model, **_):
        self.table_requests[model.name] += 1

    def _answer(self, model, context, **_):
        asked = context["asked"]
        if model.name == "StartQueryExecution":
            self.statements.append(asked)
            name = f"query-{len(self.statements)}"
            self._results[name] = self._run(asked["QueryString"])
            reply = {"QueryExecutionId": name}
        elif model.name == "GetQueryExecution":
            reply = {"QueryExecution": {"Status": self._results[asked["QueryExecutionId"]][0]}}
        else:
            _, columns, rows = self._results[asked["QueryExecutionId"]]
            start = int(asked.get("NextToken", 0))
            reply = {"ResultSet": {"ResultSetMetadata": {"ColumnInfo": columns}, "Rows": rows[start : start + _PAGE]}}
            if start + _PAGE < len(rows):
                reply["NextToken"] = str(start + _PAGE)
        return SimpleNamespace(status_code=200), reply

    def _run(self, sql):
        if self.failures:
            return (self.failures.pop(0),)
        with TemporaryDirectory() as folder, duckdb.connect() as database:
            for key, data in self.files().items():
                if key.startswith(FACTS) and re.search("segment=([^/]+)", key)[1] in sql:
                    Path(folder, key).parent.mkdir(parents=True)
                    Path(folder, key).write_bytes(data)
            for table in TABLES:
                if Path(folder, FACTS, table.name).exists():
                    files = f"read_parquet('{folder}/{FACTS}/{table.name}/*/*', hive_partitioning = true)"
                    database.execute(f"CREATE VIEW {glue_table(table.name)} AS FROM {files}")
            try:
                result = database.execute(sql)
            except duckdb.Error as error:
                return ({"State": "FAILED", "StateChangeReason": str(error), "AthenaError": {"ErrorCategory": 2}},)
            kinds = {name: str(kind).partition("(")[0] for name, kind, *_ in result.description}
            columns = [{"Name": name, "Type": _TYPES.get(kind, kind.lower())} for name, kind in kinds.items()]
            rows = [{"Data": list(map(_datum, row))} for row in [list(kinds), *result.fetchall()]]
        return {"State": "SUCCEEDED"}, columns, rows


def _datum(value):
    if isinstance(value, datetime):
        value = value.isoformat(" ", "milliseconds")
    return {} if value is None else {"VarCharValue": str(value).lower() if isinstance(value, bool) else str(value)}
