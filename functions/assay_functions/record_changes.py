"""On the table's stream: note which verdicts and rows of spending changed, for the next compaction."""

from typing import Any

from aws_lambda_powertools.utilities.data_classes import DynamoDBStreamEvent
from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.hosts.analytics.dynamodb_source import log_changes
from assay.runtime import opened
from assay.storage.s3 import S3Blobs


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    """A batch is one write, so it succeeds or is retried whole."""
    aws = opened().aws
    # Only a deletion by the time to live has an identity, and the warehouse knows when each row expires.
    changes = [record.dynamodb for record in DynamoDBStreamEvent(event).records if not record.user_identity]
    keys = [(change.keys["pk"], change.keys["sk"]) for change in changes if change]
    log_changes(S3Blobs(aws.client("s3"), aws.resources.warehouse_bucket), keys)
