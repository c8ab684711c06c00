"""What `parse` joins across files, a store joins across separate runs, in any order."""

import json
from io import BytesIO
from itertools import permutations
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import pytest

from assay.conversations.intake.ingest import Ingest
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.naming import History
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.migrations.steps.v3_11_transcripts import with_views
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from tests.support import logs
from tests.support.conversations import turns
from tests.support.logs import chat, exchanges, export, parse_files, parse_records, script, span, typed

ASK, REPLY, COMPLAINT, SORRY = "Book it for jo@example.com.", "Booked for four.", "I said two.", "Changed to two."
TALK = exchanges(ASK, REPLY, COMPLAINT, SORRY)


class Nowhere:
    def send(self, ticket, delay=0):
        pass


@pytest.fixture
def stored(runtime):
    """The conversations that have a verdict's row, once each file has been taken on its own."""

    def ingest(*files):
        folder = Path(mkdtemp(dir="."))
        items = SqliteItems(folder / "items.sqlite")
        pipeline = Pipeline(runtime, (FolderBlobs(folder), items))
        for file in files:
            taking = Ingest(pipeline, Nowhere(), FieldMapping())
            list(taking.take_all(taking.read(BytesIO(logs.as_bytes(file)), "log")))
        rows = pipeline.verdicts.read(pipeline.judge.version.version)
        found = [pipeline.store.load(row.conversation_id) for row in rows]
        items.close()
        return found

    return ingest


def summary(conversations):
    """Redaction changes the opening, and pseudonyms the user."""
    return sorted((bool(each.user_id), [*each.assignments.values()], script(each)[1:]) for each in conversations)


@pytest.mark.parametrize("named", [{}, {"session.id": "c1"}])
@pytest.mark.parametrize("as_log_records", [False, True])
def test_spans_in_separate_exports_give_one_conversation_under_the_roots_user(stored, named, as_log_records):
    exports = []
    for trace, size in ((1, 2), (2, 4)):
        at = 60 * trace
        exports.append(export(span(1, {"user.id": "u1", "assignments.winter": "new"} | named, trace=trace, at=at)))
        exports.append(export(span(2, {"gen_ai.operation.name": "execute_tool"}, trace=trace, parent=1, at=at)))
        exports.append(export(span(3, chat(exchanges("Helper: look.", "Seen.")), trace=trace, parent=2, at=at + 1)))
        exports.append(export(span(4, {} if as_log_records else chat(TALK[:size]), trace=trace, parent=1, at=at + 2)))
        for number, (name, body) in enumerate(logs.message_events(TALK[:size]) if as_log_records else []):
            exports.append(logs.log_export(logs.log_record(name, body=body, trace=trace, span=4, at=at + 2 + number)))
    for seed in range(8):
        chance = Random(seed)
        files = [[each] for each in exports + chance.choices(exports, k=2)]
        chance.shuffle(files)
        expected = [(True, ["new"], TALK[1:])]
        assert (summary(parse_files(*files).conversations), summary(stored(*files))) == (expected, expected), seed


def test_people_who_say_the_same_are_told_apart_when_their_roots_come(stored):
    calls = [[export(span(2, chat(TALK), trace=trace, parent=1))] for trace in (1, 2, 3)]
    roots = [[export(span(1, {"user.id": f"u{trace}"}, trace=trace))] for trace in (1, 2)]
    assert summary(stored(*calls, *roots)) == [(False, [], TALK[1:]), (True, [], TALK[1:]), (True, [], TALK[1:])]


FORK = [*TALK, *exchanges("Now add wine.", "Added.")]


@pytest.mark.parametrize(
    "files",
    [
        (logs.claude_code(TALK), logs.claude_code(FORK, "fork", forkedFrom={"sessionId": "c1"})),
        (logs.codex(TALK), logs.codex([], id="fork", forked_from_id="c1") + logs.codex(FORK)),
    ],
    ids=["claude-code", "codex"],
)
def test_a_fork_is_its_own_conversation_and_its_copied_history_counts_once(stored, files):
    for order in permutations(files):
        for found in (parse_files(*order).conversations, stored(*order)):
            assert {each.conversation_id: typed(each)[-1] for each in found} == {
                "c1": COMPLAINT,
                "fork": "Now add wine.",
            }
            assert sum(typed(each).count(COMPLAINT) for each in found) == 1
    assert [COMPLAINT in typed(each) for each in stored(files[1])] == [True]


def run(variant, *texts, **fields):
    return Conversation(conversation_id="c1", assignments={"winter": variant}, messages=turns(*texts), **fields)


def test_another_run_under_the_same_id_is_a_conflict_and_none_of_it_is_filed():
    control, other = run("control", ASK, REPLY), run("new", ASK, "Which day?")
    transcript = Transcript(conversation_id="c1").merged(control)
    for record in (other, run("new", COMPLAINT, offset=2)):
        assert "conflict" in transcript.refusal(record)
        transcript = transcript.merged(record)
    assert (script(transcript.runs()[0]), transcript.conflicts()) == (TALK[:2], {"winter": ["control", "new"]})
    parsed = parse_records(*(each.model_dump(mode="json") for each in (control, other)))
    assert (len(parsed.conversations), len(parsed.warnings)) == (2, 1)


def test_a_cohort_that_drifts_is_reported_and_stays_until_a_person_corrects_it():
    records = [run("control", ASK, REPLY), run("new", COMPLAINT, SORRY, offset=2)]
    for first, second in permutations(records):
        transcript = Transcript(conversation_id="c1").merged(first).merged(second)
        assert (script(transcript.runs()[0]), transcript.conflicts()) == (TALK, {"winter": ["control", "new"]})
        corrected = transcript.corrected({"winter": "new"}).merged(records[0])
        assert (corrected.runs()[0].assignments, corrected.conflicts()) == ({"winter": "new"}, {})


def test_metrics_may_come_first_or_last_and_change_nothing_that_is_judged():
    late = [Conversation(conversation_id="c1", metrics={"resolved": value, "turns": 9}) for value in (True, "no")]
    waiting = Transcript(conversation_id="c1").merged(late[0])
    judged = waiting.merged(run("new", ASK, REPLY))
    changed = judged.merged(late[1])
    assert (waiting.has_content, judged.metrics()) == (False, {"resolved": True, "turns": 9})
    assert (changed.metrics()["resolved"], changed.content_key()) == (False, judged.content_key())
    assert (
        "true, false or a number" in parse_records({"conversation_id": "c", "metrics": {"a": "b"}}).unreadable[0].reason
    )
    assert "needs a conversation_id" in parse_records({"metrics": {"resolved": True}}).unreadable[0].reason


def released(messages, timestamp=None):
    part = {"offset": 0, "timestamp": timestamp, "messages": messages}
    return Transcript.model_validate_json(json.dumps(with_views({"conversation_id": "c1", "parts": [part]})))


def after(transcript, *records):
    for record in parse_records(*records).records:
        transcript = transcript.merged(record)
    return script(transcript.runs()[0])


def test_what_the_release_stored_is_completed_and_corrected_without_doubling():
    calls = [logs.CALL_WRITERS["openai"](FORK[at : at + 4], at, {"session_id": "c1"}) for at in (0, 2)]
    assert after(released(logs.openai(FORK[2:]), logs.iso(120)), *calls) == FORK
    assert after(released(logs.openai(TALK)), calls[1]) == FORK
    assert (
        after(released(logs.openai(TALK)), {"conversation_id": "c1", "offset": 4, "messages": logs.openai(FORK[4:])})
        == FORK
    )
    # It missed what was typed mid-turn, and took a hook for the user.
    hook = "Operation stopped by hook: not on main."
    steps = [*TALK[:2], ("user", hook), ("assistant", "Waiting."), *TALK[2:], ("user", hook)]
    misread = released(logs.openai([step for step in steps if step[1] != COMPLAINT]))
    assert after(misread, *logs.claude_code(steps)) == [step for step in steps if step[1] != hook]


def test_a_derived_id_is_the_one_that_the_release_gave():
    record = parse_records({"user": "u1", "messages": logs.openai([TALK[0], ("call", "t1"), ("tool", "ok")])}).records[
        0
    ]
    assert History.of(record).derived_id() == "9df3b4da53f17b6f78fe"
