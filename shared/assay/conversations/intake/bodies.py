"""Fetches the bodies that Bedrock's invocation log keeps in S3, as it does for any over 100 KB."""

from functools import cache
from typing import Any

from assay.conversations.logs.readers.context import FetchBody
from assay.conversations.logs.sources import MAX_RECORD
from assay.settings.conversations import ConversationSettings

_WILL_NOT_PASS = ("NoSuchKey", "NoSuchBucket", "AccessDenied", "InvalidObjectState")


def body_fetcher(settings: ConversationSettings) -> FetchBody | None:
    """It reads only below `bedrock_bodies`, since whoever sends a record chooses the address in it."""
    if not settings.bedrock_bodies:
        return None
    folder = settings.bedrock_bodies.rstrip("/") + "/"

    def fetch(address: str) -> bytes | None:
        if not address.startswith(folder):
            return None
        bucket, _, key = address.removeprefix("s3://").partition("/")
        s3 = client()
        try:
            found = s3.get_object(Bucket=bucket, Key=key)
        except s3.exceptions.ClientError as error:
            if error.response["Error"]["Code"] in _WILL_NOT_PASS:
                return None
            raise
        with found["Body"] as body:
            return bytes(body.read()) if found["ContentLength"] <= MAX_RECORD else None

    @cache
    def client() -> Any:
        import boto3

        return boto3.Session().client("s3")

    return fetch
