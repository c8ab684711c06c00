"""In AWS, each operation on the store is a round trip."""

from collections import Counter
from pathlib import Path

from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.pipeline import Pipeline
from assay.services.ingest import IngestRun
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from tests.support.conversations import conversation, play_judge, write_log


def test_the_operations_that_each_conversation_adds_to_judging_a_file(runtime, model, monkeypatch):
    play_judge(model)
    made = []

    def count(store, name):
        operation = getattr(store, name)
        monkeypatch.setattr(store, name, lambda *args, **more: made.append(name) or operation(*args, **more))

    for store, listing in ((SqliteItems, "query"), (FolderBlobs, "keys")):
        for name in ("get", "put", "delete", listing):
            count(store, name)

    def operations(*names):
        made.clear()
        run = IngestRun(Pipeline(runtime))
        run.take_files([Path(write_log(*map(conversation, names)))], FieldMapping())
        assert run.finish().flat()["judged"] == len(names)
        return Counter(made)

    operations("first")
    assert operations("a", "b") - operations("c") == {"get": 18, "put": 6, "query": 1}
