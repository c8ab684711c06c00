"""What a release stored opens, whole, in every later one."""

import json

import pytest

from assay.records import FORMAT_VERSION
from tests.formats.stores import FOLDER, restore


def test_every_format_version_has_a_stored_sample():
    assert all((FOLDER / f"version-{number}.json.gz").exists() for number in range(1, FORMAT_VERSION + 1))


def values(printed):
    return [json.loads(line) for line in printed.splitlines()] if printed.startswith('{"') else json.loads(printed)


def still_holds(now, then):
    """JSON output may gain keys, and nothing else may change."""
    if isinstance(then, dict):
        if then.get("text") == "" and then.get("output"):  # Format 1 left out the text of a parsed reply.
            then = then | {"text": json.dumps(then["output"], ensure_ascii=False)}
        if then.get("format_version") and now.get("format_version") == FORMAT_VERSION:  # A step rewrote it.
            then = then | {"format_version": FORMAT_VERSION}
        return all(key in now and still_holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(still_holds, now, then))
    return now == then


@pytest.mark.parametrize("path", sorted(FOLDER.glob("version-*.json.gz")), ids=lambda path: path.name)
def test_a_store_of_each_format_version_opens_whole(assay, model, path):
    snapshot = restore(path)
    for line, printed in snapshot["printed"].items():
        assert still_holds(values(assay(*line.split(), "--json").out), values(printed)), line
    # The report reads every other kind of record: outcomes, spending, diagnoses, revalidations and calibrations.
    assert assay("report", "--out", "site").status == 0
    assert assay("registry", "run", "support/ticket-triage", "--set", "ticket=Help").status == 0
