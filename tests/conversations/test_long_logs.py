"""Records of one conversation are written together, and end as they would have one at a time."""

from contextlib import closing
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.merging import RecordMerger
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.pipeline import Pipeline
from assay.local.queue import LocalQueue
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from assay.storage.users import conversation_key
from tests.conversations.test_log_rare_shapes import log_records
from tests.support.conversations import json_lines, turns


@pytest.fixture
def intake(runtime):
    return Ingest(Pipeline(runtime), LocalQueue(), FieldMapping())


def read(intake, records):
    return intake.read(BytesIO(json_lines(*records).encode()), "log")


def turn(number, name="c1", **fields):
    said = turns(f"Question {number}?", f"Answer {number}.")
    return {"conversation_id": name, "user_id": "ann", "messages": said, **fields}


def texts(runtime, name="c1"):
    return [each.content for each in Pipeline(runtime).store.load(name).messages]


def test_interleaved_conversations_take_two_writes_each_however_many_records_they_have(runtime, intake):
    records = [turn(number, name) for number in range(200) for name in ("c1", "c2")]
    for outcome in ("stored", "repeated"):
        assert [each.outcome for each in intake.take_all(read(intake, records))] == [outcome] * 400
        for name in ("c1", "c2"):
            assert Pipeline(runtime).store.head(conversation_key(name)).revision == 2
            assert texts(runtime, name) == [text for n in range(200) for text in (f"Question {n}?", f"Answer {n}.")]


def test_what_an_export_sets_aside_between_the_records_of_a_conversation_costs_no_write(runtime, intake):
    events = [("user_prompt", "prompt"), ("api_request", "model"), ("assistant_response", "response")]
    export = log_records(*((f"claude_code.{name}", {key: f"{key} {n}"}) for n in range(20) for name, key in events))
    results = list(intake.take_all(read(intake, [export])))
    assert sum(each.count for each in results if each.outcome == "set_aside") == 20
    assert (len(texts(runtime)), Pipeline(runtime).store.head(conversation_key("c1")).revision) == (40, 2)


@pytest.mark.parametrize("erased", [False, True])
def test_another_writer_or_an_erasure_may_come_before_the_write(runtime, intake, monkeypatch, erased):
    write, pipeline = RecordMerger.merge_in_memory, Pipeline(runtime)

    def overtaken(self, state, before):
        if len(before.messages) == 6:
            monkeypatch.setattr(RecordMerger, "merge_in_memory", write)
            if erased:
                pipeline.store.forget(pipeline.pseudonyms.user("ann"))
            else:
                list(intake.take_all(read(intake, [turn(4, offset=8)])))
        return write(self, state, before)

    monkeypatch.setattr(RecordMerger, "merge_in_memory", overtaken)
    list(intake.take_all(read(intake, [turn(number, offset=2 * number) for number in range(4)])))
    if erased:
        assert list(runtime.blobs.keys("users")) == []
    else:
        assert texts(runtime)[::2] == [f"Question {number}?" for number in range(5)]


RECORDS = st.builds(
    turn,
    st.integers(0, 4),
    st.sampled_from(["c1", "c1", "c2"]),
    user_id=st.sampled_from(["ann"] * 4 + [None, "bob"]),
    offset=st.sampled_from([0, 0, 2, 4]),
    assignments=st.sampled_from([{}] * 4 + [{"winter": "a"}, {"winter": "b"}]),
    metrics=st.sampled_from([{}, {"stars": 1}, {"stars": 5}]),
    ended=st.sampled_from([False] * 4 + [True]),
)


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(RECORDS, min_size=6, max_size=14))
def test_together_and_one_at_a_time_give_the_same(runtime, records):
    def stored(take):
        folder = Path(mkdtemp(dir="."))
        with closing(SqliteItems(folder / "items.sqlite")) as items:
            pipeline = Pipeline(runtime, (FolderBlobs(folder), items))
            intake = Ingest(pipeline, LocalQueue(), FieldMapping())
            results = {each.place: each for each in take(intake, read(intake, records))}
            keys = [conversation_key(name) for name in ("c1", "c2")]
            rows = [pipeline.current_row(key) for key in keys]
            labels = [row and (row.status, row.user_id, row.assignments, row.metrics.get("stars")) for row in rows]
            return results, [pipeline.store.state(key).transcript for key in keys], labels

    assert stored(Ingest.take_all) == stored(lambda intake, found: map(intake.take, found))
