"""Format 2 named a sample's conversations by id. The store here has a sample that is half labelled."""

import json
import re
from pathlib import Path

from assay.services.labels import show_queue
from tests.formats.stores import FOLDER, restore
from tests.privacy.test_every_feature import contents


def test_an_old_sample_keeps_its_weights_and_its_queue_and_names_nobody_who_is_erased(
    assay, model, monkeypatch, request
):
    snapshot = restore(FOLDER / "labelled-2.json.gz")
    [address] = [json.loads(data)["address"] for part, _, data, _ in snapshot["rows"] if part == "servers"]
    monkeypatch.setenv("ASSAY_MOVED_SERVERS", json.dumps({model.url: address}))
    then, now = json.loads(snapshot["printed"]), assay("calibrate", "half.csv", "--json").json
    assert (now["weighted"], now["metrics"], model.calls) == (True, then["metrics"], [])
    queue = show_queue(request.getfixturevalue("runtime"))
    assert (queue.labelled, list(queue.verdicts)) == (
        10,
        re.findall(r"^person-\d+-x:1", Path("sample.csv").read_text(), re.M),
    )

    assay("conversations", "forget", "person-22-x")
    stored = b"".join(contents(path) for path in Path(".assay").rglob("*") if path.is_file())
    assert (b"person-22-x" in stored, b"person-31-x" in stored) == (False, True)
