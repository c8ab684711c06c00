"""An upgrade ends in the same store on both hosts, however often it is killed, and changes no more than it must."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from assay.conversations.store import ConversationStore
from assay.core.fields import SpecField, output_schema
from assay.insights.calibration.label_store import LabelStore
from assay.insights.calibration.labels import get_labels
from assay.insights.calibration.results import CALIBRATIONS
from assay.insights.diagnosis.results import DIAGNOSES
from assay.migrations import rewritten, store
from assay.migrations.steps import v3_20_whole_prompts
from assay.migrations.upgrade import pending_steps, upgrade
from assay.records import NewerFormat, now
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from assay.storage.users import conversation_key
from tests.formats.stores import FOLDER, copy_to_aws, restore
from tests.support.aws import mocked_aws
from tests.support.environment import clean_environment

EXPIRES = 4_000_000_000
WRITTEN = int(time.time()) - 3600
SHUT, ERASED = conversation_key("filtered"), conversation_key("c1")


class Killed(BaseException):
    pass


class Dying:
    """Adapters that die just before or just after a random write. Threads that are under way write no more."""

    def __init__(self, moments):
        self._left, self._lock = moments, threading.Lock()

    def wrap(self, adapter):
        def dying(write):
            def call(*arguments, **keywords):
                with self._lock:
                    self._step()
                    result = write(*arguments, **keywords)
                    self._step()
                    return result

            return call

        public = {name: getattr(adapter, name) for name in dir(adapter) if not name.startswith("_")}
        writes = {name: dying(public[name]) for name in ("put", "replace", "delete") if name in public}
        return type("Wrapped", (), {name: staticmethod(each) for name, each in (public | writes).items()})

    def _step(self):
        self._left -= 1
        if self._left < 0:
            raise Killed


def old_store(name):
    """In the working folder, with expiry dates. Format 1 also gets a filtered conversation and an erased one."""
    restore(FOLDER / f"{name}.json.gz")
    with closing(sqlite3.connect(".assay/items.sqlite")) as db, db:
        for key, reason in ((SHUT, "filtered"), (ERASED, "forgotten")) if name == "version-1" else ():
            head = json.dumps({"format_version": 1, "arrived": "2026-12-01T00:00:00Z", "shut": reason})
            db.execute("REPLACE INTO items VALUES (?, ?, ?, 1, NULL)", (f"conversations/{key[0]}", key, head))
        db.execute("UPDATE items SET expires = ? WHERE part LIKE 'conversations/%'", (EXPIRES,))
    for path in Path(".assay/blobs").rglob("*.json"):
        os.utime(path, (WRITTEN, WRITTEN))


def on_laptop():
    """All that the store holds, but for the upgrade's own notes."""
    with closing(sqlite3.connect(".assay/items.sqlite")) as db:
        rows = db.execute("SELECT part, key, data, expires FROM items WHERE part NOT LIKE 'store%'").fetchall()
    files = [path for path in Path(".assay/blobs").rglob("*") if path.is_file()]
    blobs = {path.relative_to(".assay/blobs").as_posix(): path.read_bytes() for path in files}
    return {(part, key): (data, expires and int(expires)) for part, key, data, expires in rows} | blobs


def in_aws(host):
    rows = [row for row in host.client("dynamodb").scan(TableName="results")["Items"] if row["pk"]["S"][:5] != "store"]
    keys = [each["Key"] for each in host.client("s3").list_objects_v2(Bucket="artifacts")["Contents"]]
    return {
        (row["pk"]["S"], row["sk"]["S"]): (row["document"]["S"], int(row["expires"]["N"]) if "expires" in row else None)
        for row in rows
    } | {key: host.blobs.get(key) for key in keys}


def upgraded_at_once(name, monkeypatch):
    Path("once").mkdir()
    with monkeypatch.context() as patch:
        patch.chdir("once")
        old_store(name)
        Runtime(load_settings()).close()
        return on_laptop()


def upgrade_with_kills(blobs, items, chance, workers):
    """Some runs are also out of time at once. Returns how many were killed."""
    settings, kills = load_settings(), 0
    while pending_steps(items):
        # A step may repeat several writes before its next saved place, so later runs live longer.
        dying = Dying(chance.randrange(8 + kills))
        try:
            upgrade(dying.wrap(blobs), dying.wrap(items), settings, chance.choice([0, 900, 900]), workers)
        except Killed:
            kills += 1
    return kills


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(store, "_BATCH", 3)


@pytest.mark.parametrize("name", ["version-1", "in-use-1", "version-2", "in-use-2"])
def test_a_laptops_store_comes_out_the_same_wherever_the_upgrade_is_killed(name, monkeypatch, small_batches):
    expected = upgraded_at_once(name, monkeypatch)
    for seed in range(3):
        Path(folder := f"seed-{seed}").mkdir()
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            old_store(name)
            with closing(SqliteItems(Path(".assay/items.sqlite"))) as items:
                assert upgrade_with_kills(FolderBlobs(Path(".assay/blobs")), items, random.Random(seed), 1)
            assert on_laptop() == expected, seed


@pytest.mark.parametrize("name", ["version-1", "in-use-2"])
def test_in_aws_too_and_a_rewritten_blob_goes_on_its_own_day(name, monkeypatch, small_batches):
    expected = upgraded_at_once(name, monkeypatch)
    old_store(name)
    before = on_laptop()
    with mocked_aws(upgraded=False) as resources, closing(Runtime(load_settings(resources=resources))) as runtime:
        host, kept = runtime.host, runtime.settings.conversations
        copy_to_aws(host)
        assert upgrade_with_kills(host.blobs, host.items, random.Random(0), 4)
        assert in_aws(host) == expected
        changed = {key for key in host.blobs.keys("users") if before.get(key) != expected[key]}
        assert changed
        for days, left in ((kept.retention_days, changed), (kept.retention_days + 1, set())):
            monkeypatch.setattr(rewritten, "now", lambda days=days: now() + timedelta(days=days))
            rewritten.delete_expired(host.blobs, host.items, kept)
            assert changed.intersection(host.blobs.keys("users")) == left


def test_nothing_of_a_conversation_in_format_2_is_rewritten():
    old_store("version-2")
    before = on_laptop()
    Runtime(load_settings()).close()
    changed = {
        key[0] if isinstance(key, tuple) else key for key, value in on_laptop().items() if before.get(key) != value
    }
    assert not [name for name in changed if name.startswith(("conversations/", "verdicts/", "replies/", "spend/"))]
    assert not [name for name in changed if "/conversation-" in name or "/replies/" in name]


def test_what_format_1_stored_keeps_its_meaning_and_its_dates(assay):
    old_store("version-1")
    with closing(Runtime(load_settings())) as runtime:
        conversations = ConversationStore(runtime.blobs, runtime.items)
        assert conversations.head(SHUT).tombstone == "filtered"
        assert runtime.items.get(f"conversations/{SHUT[0]}", SHUT).expires == EXPIRES
        assert conversations.load("c4").messages[1].content == "Here is my plan. Shall I go ahead?"
        labelled = {f"c{n}": {"dissatisfied": bool(n % 2)} for n in range(8) if n != 1}
        assert get_labels(runtime, CALIBRATIONS.latest(runtime).labels).rows == labelled
        assert all(each.members == each.examples != [] for each in DIAGNOSES.latest(runtime).categories)
    assert {path.stat().st_mtime for path in Path(".assay/blobs/users").rglob("*.json")} == {WRITTEN}
    cases = [json.loads(path.read_text()) for path in Path(".assay/blobs/users").rglob("case.json")]
    assert {each["message"] for each in cases if each["recorded"]["kind"] == "complaint"} == {1}
    [record] = [json.loads(path.read_text()) for path in Path(".assay/blobs/quarantine").iterdir()]
    assert record["at"][:10] == "2026-12-25" and record["expires"][:10] == "2027-01-08"
    assert assay("calibrate", "--json").json["rows"] == 7


def test_forget_finds_all_that_the_upgrade_wrote(assay):
    old_store("version-1")
    assert assay("conversations", "forget", "person-4-x", "--json").json["conversations"] == 1
    with closing(Runtime(load_settings())) as runtime:
        assert "c4" not in {each.conversation_id for each in LabelStore(runtime).every_label()}
    files = [path for path in Path(".assay").rglob("*") if path.is_file()]
    assert [path for path in files if b"large task c4" in path.read_bytes() or b"person-4-x" in path.read_bytes()] == []
    assert not any(b'"c4"' in path.read_bytes() for path in Path(".assay/blobs/insights/inputs").iterdir())


def test_processes_that_open_it_at_once_upgrade_it_once(monkeypatch):
    expected = upgraded_at_once("version-1", monkeypatch)
    old_store("version-1")
    code = (
        "from assay.runtime import *; runtime = load_settings(); print(flush=True); input(); Runtime(runtime).close()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": clean_environment()}
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, **pipes) as first, subprocess.Popen(command, **pipes) as second:
        for each in (first, second):
            each.stdout.readline()
        for each in (first, second):
            os.write(each.stdin.fileno(), b"\n")
    assert (first.returncode, second.returncode, on_laptop()) == (0, 0, expected)


def test_a_damaged_record_stops_no_upgrade(assay, caplog):
    old_store("version-1")
    next(Path(".assay/blobs/factory/evidence").iterdir()).write_text("{half")
    assert assay("registry", "list").status == 0
    assert "is damaged, and the upgrade leaves it" in caplog.text


def test_a_store_that_a_newer_release_upgraded_is_refused(runtime):
    with closing(sqlite3.connect(".assay/items.sqlite")) as db, db:
        db.execute("UPDATE items SET data = json_set(data, '$.format_version', 99) WHERE part = 'store'")
    with pytest.raises(NewerFormat, match="upgrade prompt-assay"):
        Runtime(load_settings())


def test_an_overflow_that_a_larger_context_could_end_is_asked_again():
    old_store("version-1")
    case = next(Path(".assay/blobs/users").rglob("case.json")).parent
    paths = [Path(".assay/blobs/replies/a.json"), case / "replies/b.json", Path(".assay/blobs/replies/c.json")]
    for path, provider in zip(paths, ("openai", "local", "anthropic"), strict=True):
        path.write_text(json.dumps({"format_version": 1, "stop": "overflow", "provider": provider}))
    Runtime(load_settings()).close()
    assert [path.exists() for path in paths] == [False, False, True]


@pytest.mark.parametrize(("note", "complete"), [("Incomplete: no usable reply.", False), ("Prompts differ.", True)])
def test_a_diagnosis_that_failed_in_part_is_still_known_for_one(note, complete):
    old_store("version-2")
    for path in Path(".assay/blobs").rglob("diagnose/*.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"notes": [note]}))
    with closing(Runtime(load_settings())) as runtime:
        assert DIAGNOSES.latest(runtime).is_complete is complete


def test_an_upgraded_version_has_the_schema_that_its_fields_give():
    plain = [
        {"name": "a", "description": "Some text", "max_length": 5},
        {"name": "b", "type": "integer", "enum": [1, 2], "minimum": 0, "maximum": 2},
        {"name": "c", "type": "array", "enum": ["x"], "min_items": 0, "max_items": 3},
        {"name": "d", "type": "array", "items": "number"},
        {"name": "e", "type": "object"},
    ]
    nested = [{"name": kind, "type": kind, "fields": plain} for kind in ("array", "object")]
    for required in (True, False):
        fields = [SpecField(**each, required=required) for each in plain + nested]
        upgraded = v3_20_whole_prompts._object([each.model_dump() for each in fields])
        assert json.dumps(upgraded) == json.dumps(output_schema(fields))
