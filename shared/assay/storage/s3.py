"""Blobs as objects in an S3 bucket."""

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from assay.storage.ports import contended, tries

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class S3Blobs:
    def __init__(self, client: "S3Client", bucket: str) -> None:
        self._s3 = client
        self._bucket = bucket

    def put(self, key: str, data: bytes) -> bool:
        for _ in tries():
            try:
                self._s3.put_object(Bucket=self._bucket, Key=key, Body=data, IfNoneMatch="*")
                return True
            except self._s3.exceptions.ClientError as error:
                code = error.response["Error"]["Code"]
                if code == "PreconditionFailed":
                    return False
                # A conflict means that another write to the key was under way; the next try learns how it ended.
                if code != "ConditionalRequestConflict":
                    raise
        raise contended(key)

    def get(self, key: str) -> bytes | None:
        try:
            return self._s3.get_object(Bucket=self._bucket, Key=key)["Body"].read()
        except self._s3.exceptions.NoSuchKey:
            return None

    def replace(self, key: str, data: bytes, age_of: str) -> None:
        """For migrations only. S3 cannot give it the age of the blob `age_of`."""
        self._s3.put_object(Bucket=self._bucket, Key=key, Body=data)

    def age_that_replace_resets(self, key: str) -> datetime:
        return self._s3.head_object(Bucket=self._bucket, Key=key)["LastModified"]

    def keys(self, folder: str, after: str = "") -> Iterator[str]:
        start: dict[str, Any] = {"StartAfter": after} if after else {}
        pages = self._s3.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=f"{folder}/", **start)
        return (each["Key"] for page in pages for each in page.get("Contents", []))

    def delete(self, key: str) -> None:
        self._s3.delete_object(Bucket=self._bucket, Key=key)
