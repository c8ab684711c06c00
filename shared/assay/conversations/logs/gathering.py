"""Joins the records of each conversation without holding the conversations in memory."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import reduce
from itertools import chain, groupby, islice

from pydantic_core import to_json

from assay.conversations.logs.continuation import is_same_conversation
from assay.conversations.logs.links import Fragment, TraceState, identity_of, inheriting, waits_for_trace, with_fragment
from assay.conversations.logs.naming import History
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation

_TABLES = """
    PRAGMA page_size = 16384;
    PRAGMA cache_size = -12000;
    PRAGMA journal_mode = OFF;
    CREATE TABLE conversations (number INTEGER PRIMARY KEY, id TEXT UNIQUE, user TEXT, history TEXT);
    CREATE TABLE records (number INTEGER, metrics BLOB, json BLOB);
    CREATE INDEX by_conversation ON records (number);
    CREATE TABLE waiting (trace TEXT, json BLOB);
    CREATE INDEX by_trace ON waiting (trace);
"""


def gather(
    records: Iterable[Conversation],
    warn: Callable[[str], None] = lambda text: None,
    set_aside: Counter[str] | None = None,
) -> Iterator[bytes]:
    """One line of JSON per conversation, in order of first appearance. `set_aside` counts what joining left out."""
    # An empty name gives a database in an unnamed temporary file.
    with closing(sqlite3.connect("")) as db:
        db.executescript(_TABLES)
        gathered = _Gathered(db, warn, Counter() if set_aside is None else set_aside)
        gathered.take(records)
        yield from gathered.lines()


class _Gathered:
    def __init__(self, db: sqlite3.Connection, warn: Callable[[str], None], set_aside: Counter[str]) -> None:
        self._db, self._warn, self._set_aside = db, warn, set_aside
        self._signed_in: set[tuple[str | None, str | None]] = set()

    def take(self, records: Iterable[Conversation]) -> None:
        for record in records:
            if waits_for_trace(record):
                self._db.execute("INSERT INTO waiting VALUES (?, ?)", (record.trace_id, to_json(record)))
            else:
                self._add(record)
        for trace in self._db.execute("SELECT trace FROM waiting GROUP BY trace ORDER BY min(rowid)"):
            rows = self._db.execute("SELECT json FROM waiting WHERE trace = ? ORDER BY rowid", trace)
            waiting = [Conversation.model_validate_json(line) for [line] in rows]
            state = reduce(TraceState.noting, waiting, TraceState())
            for record in _with_fragments_joined(waiting):
                if not record.call:
                    if (record := state.completed(record)).conversation_id:
                        self._add(record)
                elif reason := state.reason_to_set_aside(record.call):
                    self._set_aside[reason] += 1
                else:
                    self._add(record.model_copy(update=state.identity(record.call, identity_of(record))))

    def lines(self) -> Iterator[bytes]:
        rows = self._db.execute("SELECT number, metrics, json FROM records ORDER BY number")
        for _, group in groupby(rows, lambda row: row[0]):
            members = iter(group)
            match opening := list(islice(members, 2)):
                case [(_, metrics, only)] if metrics:
                    # Most conversations are one plain record, which ends with its metrics and needs no second parse.
                    yield b'%s,"metrics":%s}' % (only.rpartition(b',"metrics":{')[0], metrics)
                case _:
                    for transcript in _joined((row[2] for row in chain(opening, members)), self._set_aside):
                        yield from self._printed(transcript)

    def _add(self, record: Conversation) -> None:
        history = None if record.conversation_id else History.of(record)
        if history:
            record.conversation_id = history.derived_id(self._history)
        number, user = self._db.execute(
            "INSERT INTO conversations (id, user, history) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET "
            "user = coalesce(user, excluded.user), "
            "history = iif(length(excluded.history) > length(history), excluded.history, history) "
            "RETURNING number, user",
            (record.conversation_id, record.user_id, " ".join(history.hashes) if history else ""),
        ).fetchone()
        if record.user_id not in (None, user) and self._is_sign_in(record):
            record.user_id = user
        elif record.user_id not in (None, user):
            # Two people's records are never joined, whatever their ids say.
            self._warn(f"conversation {record.conversation_id} has two users; `ingest` quarantines the second's")
            insert = "INSERT INTO conversations (id) VALUES (?) ON CONFLICT DO UPDATE SET id = id RETURNING number"
            [number] = self._db.execute(insert, (to_json([record.conversation_id, record.user_id]),)).fetchone()
        shown = b""
        if record.messages and not (record.call or record.forked_from or record.incomplete or record.prompt_messages):
            turns = sum(each.role == "user" for each in record.messages)
            shown = to_json(({"turns": float(turns)} if turns else {}) | record.metrics)
        self._db.execute("INSERT INTO records VALUES (?, ?, ?)", (number, shown, to_json(record)))

    def _is_sign_in(self, record: Conversation) -> bool:
        ids = (record.conversation_id, record.user_id)
        known = None if ids in self._signed_in else self._so_far(record.conversation_id)
        if known and is_same_conversation(record, known.assembly.by_position, ended=known.ended):
            self._signed_in.add(ids)
        return ids in self._signed_in

    def _so_far(self, name: str | None) -> Transcript | None:
        rows = self._db.execute("SELECT json FROM records JOIN conversations USING (number) WHERE id = ?", (name,))
        return next(iter(_joined((line for [line] in rows), Counter())), None)

    def _history(self, name: str) -> list[str] | None:
        row = self._db.execute("SELECT history FROM conversations WHERE id = ?", (name,)).fetchone()
        return row[0].split() if row else None

    def _printed(self, transcript: Transcript) -> Iterator[bytes]:
        name = transcript.conversation_id
        if history := self._history(name):
            transcript = transcript.replaced(history=history)
        if (parent := transcript.label("forked_from")) and parent != name and (known := self._so_far(parent)):
            transcript = inheriting(known, transcript)
        for experiment, variants in transcript.conflicts().items():
            self._warn(f"conflict: conversation {name} is in {' and in '.join(variants)} of experiment {experiment}")
        if transcript.assembly.incomplete in ("start_dropped", "end_dropped"):
            self._warn(f"conversation {name} cannot be judged: {transcript.incomplete()}")
        if transcript.assembly.side_calls:
            self._set_aside["side_call"] += transcript.assembly.side_calls
        if transcript.inherited and not transcript.has_content:
            self._set_aside["copied"] += 1
        # A conversation that is only an unreadable span has been reported as that.
        reported = transcript.assembly.incomplete == "unreadable" and not transcript.messages
        if (transcript.has_content and not reported) or transcript.own_metrics:
            yield from map(to_json, transcript.runs())


def _joined(lines: Iterable[bytes], set_aside: Counter[str]) -> list[Transcript]:
    """One transcript, and another for each run that has the same id under another cohort."""
    transcripts: list[Transcript] = []
    for record in map(Conversation.model_validate_json, lines):
        for at, transcript in enumerate(transcripts):
            transcripts[at] = transcript.merged(record)
            if not transcript.refusal(record):
                if record.messages and transcripts[at].views is transcript.views:
                    set_aside["repeat"] += 1
                break
        else:
            transcripts.append(Transcript(conversation_id=record.conversation_id or "").merged(record))
    return transcripts


def _with_fragments_joined(records: list[Conversation]) -> Iterator[Conversation]:
    calls: dict[str | None, tuple[Conversation, list[Fragment]]] = {}
    for record in records:
        if record.call and record.call.kind == "fragment":
            known, pieces = calls.get(record.call.id, (None, []))
            calls[record.call.id] = with_fragment(known, pieces, record)
        else:
            yield record
    yield from (record for record, _ in calls.values())
