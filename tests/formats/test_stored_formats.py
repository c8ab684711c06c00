"""What a release stored opens, whole, in every later one."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from assay.records import FORMAT_VERSION


def restore(snapshot):
    """Without expiry, so that the store does not age."""
    for name, text in snapshot["files"].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    with closing(sqlite3.connect(".assay/items.sqlite")) as db, db:
        db.execute("CREATE TABLE items (part, key, data, revision, expires, PRIMARY KEY (part, key))")
        db.executemany("INSERT INTO items VALUES (?, ?, ?, ?, NULL)", snapshot["rows"])


def values(printed):
    return [json.loads(line) for line in printed.splitlines()] if printed.startswith('{"') else json.loads(printed)


def still_holds(now, then):
    """JSON output may gain keys, and nothing else may change."""
    if isinstance(then, dict):
        return all(key in now and still_holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(still_holds, now, then))
    return now == then


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_store_of_each_format_version_opens_whole(assay, model, version):
    snapshot = json.loads(gzip.decompress(Path(__file__).with_name(f"version-{version}.json.gz").read_bytes()))
    restore(snapshot)
    for line, printed in snapshot["printed"].items():
        assert still_holds(values(assay(*line.split(), "--json").out), values(printed)), line
    # The report reads every other kind of record: outcomes, spending, diagnoses, revalidations and calibrations.
    assert assay("report", "--out", "site").status == 0
    assert assay("registry", "run", "support/ticket-triage", "--set", "ticket=Help").status == 0
