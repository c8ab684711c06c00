"""Stands in for the schedule of a rehearsed environment's compaction, so that a test need not wait five minutes."""

import json
from uuid import uuid4

import boto3
from botocore.config import Config

from assay.hosts.analytics.dynamodb_source import CHANGES
from tests.support.ministack import eventually


def invoke(deployment, function):
    functions = boto3.client("lambda", config=Config(read_timeout=600))
    reply = functions.invoke(FunctionName=f"assay-{deployment.env}-{function}", Payload="{}")
    payload = json.load(reply["Payload"])
    assert "FunctionError" not in reply, payload
    return payload


def settle(deployment):
    """Afterwards the warehouse holds all that was stored before. ministack's stream keeps its order across keys."""
    key = {"pk": {"S": "spend/rehearsal"}, "sk": {"S": uuid4().hex}}
    table, s3 = boto3.client("dynamodb"), boto3.client("s3")
    table.put_item(TableName=deployment.table, Item=key)
    table.delete_item(TableName=deployment.table, Key=key)

    def logged():
        listed = s3.list_objects_v2(Bucket=deployment.warehouse_bucket, Prefix=f"{CHANGES}/spend/").get("Contents", [])
        files = (s3.get_object(Bucket=deployment.warehouse_bucket, Key=each["Key"])["Body"].read() for each in listed)
        return any(key["sk"]["S"].encode() in data for data in files)

    eventually(logged, "the table's stream to reach the warehouse", seconds=600)
    eventually(lambda: invoke(deployment, "compact-warehouse")["finished"], "a compaction", seconds=600)
