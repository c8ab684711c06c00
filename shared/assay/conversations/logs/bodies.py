"""Fetches the bodies that Bedrock's invocation log keeps in S3, as it does for any over 100 KB."""

from collections.abc import Callable
from functools import cache
from typing import Any

from assay.conversations.logs.sources import MAX_RECORD

FetchBody = Callable[[str], bytes | None]
"""Gives what is at an `s3://` address, or None."""

_WILL_NOT_PASS = ("NoSuchKey", "NoSuchBucket", "AccessDenied", "InvalidObjectState")


def body_fetcher(bedrock_bodies: str | None) -> FetchBody:
    """It reads only below `bedrock_bodies`, since whoever sends a record chooses the address in it."""

    def fetch(address: str) -> bytes | None:
        if not (bedrock_bodies and address.startswith(bedrock_bodies.rstrip("/") + "/")):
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
