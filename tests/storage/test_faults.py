"""A store that cannot be used gives a message and an exit status, never a traceback."""

import errno
import sqlite3
from pathlib import Path
from unittest.mock import Mock

import pytest
from botocore.exceptions import ClientError

from assay.errors import DamagedRecord, StorageError
from assay.records import Record
from assay.storage.ports import Partition, load_blob
from assay.storage.s3 import S3Blobs
from tests.support.everything import play_everything

WRITERS = ["conversations ingest --samples", "factory run --only support/ticket-triage"]


def cut_database(monkeypatch):
    database = Path(".assay/items.sqlite")
    database.write_bytes(database.read_bytes()[:1500])


def read_only_database(monkeypatch):
    connect = sqlite3.connect

    def read_only(path, **options):
        return connect(f"file:{path}?mode=ro", uri=True, **options) if path else connect(path, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)


def full_disk(monkeypatch):
    monkeypatch.setattr(Path, "write_bytes", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))


@pytest.mark.parametrize("command", [*WRITERS, "doctor"])
@pytest.mark.parametrize(
    ("fault", "cause"), [(cut_database, "backup"), (read_only_database, "readonly"), (full_disk, "No space left")]
)
def test_a_store_that_cannot_be_written_is_explained(assay, model, monkeypatch, command, fault, cause):
    play_everything(model)
    assay("experiment", "list")
    fault(monkeypatch)
    ran = assay(*command.split())
    assert ran.status in (2, 3)
    assert cause in ran.err + ran.out
    assert "Traceback" not in ran.err


def test_a_file_managers_own_files_are_not_blobs(runtime):
    runtime.blobs.put("a/b", b"x")
    Path(".assay/blobs/a/.DS_Store").touch()
    assert list(runtime.blobs.keys("a")) == ["a/b"]


def test_a_damaged_record_is_named_and_not_quoted(runtime):
    runtime.blobs.put("a/b", b'{"format_version": "my secret')
    with pytest.raises(DamagedRecord, match=r"^the stored file a/b is damaged") as raised:
        load_blob(runtime.blobs, "a/b", Record)
    assert "secret" not in str(raised.value)


def test_a_contended_write_backs_off_and_gives_up(monkeypatch):
    pauses = []
    monkeypatch.setattr("assay.storage.ports.time.sleep", pauses.append)
    items = Mock(get=Mock(return_value=None), put=Mock(return_value=False))
    with pytest.raises(StorageError, match="too many writers"):
        Partition("p", Record).put(items, "k", Record())
    assert len(pauses) == items.put.call_count - 1
    assert max(pauses[:3]) < max(pauses[-10:])
    conflict = ClientError({"Error": {"Code": "ConditionalRequestConflict"}}, "PutObject")
    s3 = Mock(put_object=Mock(side_effect=conflict), exceptions=Mock(ClientError=ClientError))
    with pytest.raises(StorageError, match="too many writers"):
        S3Blobs(s3, "bucket").put("k", b"")
