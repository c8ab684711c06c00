"""Each host's adapters for the warehouse."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from assay.hosts.analytics.athena import AthenaAnalytics
from assay.hosts.analytics.dynamodb_source import DynamoSource
from assay.hosts.analytics.folder import FolderAnalytics
from assay.hosts.analytics.ports import Analytics
from assay.hosts.analytics.sqlite_source import SqliteSource
from assay.settings.resources import Resources
from assay.storage.ports import Items
from assay.storage.s3 import S3Blobs


def on_laptop(home: Path, items: Items) -> Analytics:
    source = SqliteSource(home / "items.sqlite")
    return FolderAnalytics(home / "warehouse", source, items, source.close)


def in_aws(client: Callable[[str], Any], resources: Resources, items: Items) -> Analytics:
    log = S3Blobs(client("s3"), resources.warehouse_bucket)
    return AthenaAnalytics(client, resources, DynamoSource(client("dynamodb"), resources.table, log), items)
