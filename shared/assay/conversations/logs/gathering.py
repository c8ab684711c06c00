"""Joins the records of each conversation without holding the conversations in memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby

from pydantic_core import to_json

from assay.conversations.logs.transcript import Transcript, derive_id, history_of
from assay.conversations.models import Conversation


def gather(records: Iterable[Conversation]) -> Iterator[bytes]:
    """One line of JSON per conversation, in order of first appearance."""
    # An empty name gives a database in an unnamed temporary file.
    with closing(sqlite3.connect("")) as db:
        db.executescript(
            """
            PRAGMA page_size = 16384;
            PRAGMA cache_size = -12000;
            PRAGMA journal_mode = OFF;
            CREATE TABLE conversations (number INTEGER PRIMARY KEY, id TEXT UNIQUE, user TEXT, history TEXT);
            CREATE TABLE records (number INTEGER, json BLOB);
            CREATE INDEX by_conversation ON records (number);
            """
        )

        def known(name: str) -> list[str] | None:
            row = db.execute("SELECT history FROM conversations WHERE id = ?", (name,)).fetchone()
            return row[0].split() if row else None

        for record in records:
            history = [] if record.conversation_id else history_of(record)
            record.conversation_id = record.conversation_id or derive_id(record, history, known)
            number, user = db.execute(
                "INSERT INTO conversations (id, user, history) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET "
                "user = coalesce(user, excluded.user), "
                "history = iif(length(excluded.history) > length(history), excluded.history, history) "
                "RETURNING number, user",
                (record.conversation_id, record.user_id, " ".join(history)),
            ).fetchone()
            if record.user_id not in (None, user):
                # Two people's records are never joined, whatever their ids say.
                number = db.execute("INSERT INTO conversations DEFAULT VALUES").lastrowid
            db.execute("INSERT INTO records VALUES (?, ?)", (number, to_json(record)))
        for _, rows in groupby(db.execute("SELECT number, json FROM records ORDER BY number"), lambda row: row[0]):
            yield from _join(line for _, line in rows)


def _join(lines: Iterator[bytes]) -> Iterator[bytes]:
    first, transcript = next(lines), None
    for line in lines:
        if transcript is None:
            opening = Conversation.model_validate_json(first)
            transcript = Transcript(conversation_id=opening.conversation_id or "").merged(opening)
        transcript = transcript.merged(Conversation.model_validate_json(line))
    yield from [first] if transcript is None else map(to_json, transcript.runs())
