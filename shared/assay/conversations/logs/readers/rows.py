"""A table with a row for each message. A conversation's rows may be anywhere in it, so they wait in a database."""

import sqlite3
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from assay.conversations.logs.outcomes import Reads
from assay.conversations.logs.readers.calls import exchange
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import GROUPS, labels, unusable_metrics, with_groups
from assay.conversations.logs.readers.messages import convert, role_of
from assay.conversations.logs.readers.values import Json, NotUnderstood, amount, first
from assay.conversations.logs.tabular import COLUMNS
from assay.conversations.models import Timestamp
from assay.files.documents import problems
from assay.files.tables import cell_text
from assay.files.text import snake_case

_TIME: TypeAdapter[datetime] = TypeAdapter(Timestamp)


def recognises(record: Json) -> bool:
    row = _respelt(record)
    has_text = any(name in row for name in (*COLUMNS["content"], "tool_calls"))
    has_role = isinstance(first(row, *COLUMNS["role"]), str) or names_its_conversation(row)
    return has_role and has_text and not isinstance(row.get("message"), dict)


def names_its_conversation(record: Json) -> bool:
    return first(_respelt(record), *COLUMNS["conversation_id"]) is not None


@lru_cache(maxsize=1024)
def _column(name: str) -> str:
    """An experiment's name keeps its spelling."""
    group, dot, rest = name.strip().partition(".")
    return f"{group.lower()}.{rest}" if dot and group.lower() in GROUPS else snake_case(name)


def _respelt(record: Json) -> Json:
    return {_column(name): value for name, value in record.items()}


class Rows:
    def __init__(self) -> None:
        # An empty name gives a database in an unnamed temporary file. Whoever reads may do so from several threads.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(
            "PRAGMA journal_mode = OFF; CREATE TABLE rows (id TEXT, json BLOB); CREATE INDEX by_id ON rows (id)"
        )

    def add(self, record: Json, context: ReadContext) -> Reads:
        """A row that raises leaves its conversation incomplete."""
        row, given = _respelt(record), context.mapping.found_in(record) | context.mapping.values
        cells = {name: given.get(name, first(row, *names)) for name, names in COLUMNS.items()}
        if not (name := cell_text(cells["conversation_id"])):
            raise NotUnderstood("a row needs its conversation's id. Name that column with --field conversation_id=NAME")
        fields = labels(row) | {key: value for key, value in given.items() if key not in COLUMNS}
        fields = {key: value.strip() if isinstance(value, str) else value for key, value in fields.items()}
        if "user_id" in fields:
            fields["user_id"] = cell_text(fields["user_id"])
        kept: Json = {"place": context.place, "fields": fields | {"conversation_id": name}}
        try:
            turn: Json = {key: row[key] for key in ("tool_calls", "tool_call_id") if key in row}
            turn |= {"role": cell_text(cells["role"]), "content": cells["content"] or cell_text(cells["content"])}
            if not turn["role"]:
                raise NotUnderstood("a row needs a role. Name that column with --field role=NAME")
            convert(turn)
            kept |= {"position": amount(cells["position"]), "time": _seconds(cells["timestamp"]), "turn": turn}
        finally:
            self._db.execute("INSERT INTO rows VALUES (?, ?)", (name, to_json(kept)))
        return unusable_metrics(row)

    def conversations(self, context: ReadContext) -> Reads:
        for name in self._db.execute("SELECT id FROM rows GROUP BY id ORDER BY min(rowid)"):
            lines = self._db.execute("SELECT json FROM rows WHERE id = ? ORDER BY rowid", name)
            for rows in _by_owner([from_json(line) for [line] in lines]):
                fields = _conversation(rows)
                yield context.at(rows[0]["place"], fields).checked(with_groups(fields, fields), {})

    def close(self) -> None:
        self._db.close()


def _seconds(cell: Any) -> float | None:
    try:
        return None if cell is None else _TIME.validate_python(cell).timestamp()
    except ValidationError as error:
        raise NotUnderstood(f"timestamp: {problems(error)[0]}. Write times as 2026-12-01T10:00:00Z") from None


def _by_owner(rows: list[Json]) -> list[list[Json]]:
    """Rows that share an id but name another user or cohort stay apart, so that the conflict is reported."""
    groups: list[tuple[Json, list[Json]]] = []
    last = None
    for row in rows:
        fields = row["fields"]
        # Beside a reply, the user's column may hold the agent's id.
        is_typed = "turn" in row and role_of(row["turn"]) == "user"
        said = {key: value for key, value in fields.items() if key.startswith("assignments") and value}
        said |= {"user_id": fields["user_id"]} if is_typed and fields.get("user_id") else {}
        fitting = (each for each in [*filter(None, [last]), *groups] if said | each[0] == each[0] | said)
        if (last := next(fitting, None)) is None:
            groups.append(last := ({}, []))
        last[0].update(said)
        last[1].append(row)
    for owner, members in groups:
        for row in members:
            row["fields"] |= owner
    return [members for _, members in groups]


def _conversation(rows: list[Json]) -> Json:
    fields: Json = {}
    for row in rows:
        metrics = fields.get("metrics", {}) | row["fields"].get("metrics", {})
        fields = row["fields"] | fields | {"metrics": metrics}
    good = [row for row in rows if "turn" in row]
    order = [name for name in ("position", "time") if all(row[name] is not None for row in good)]
    if "position" in order:
        # Where two exports were joined, some rows are there twice.
        good = list({(row["position"], row["time"], to_json(row["turn"])): row for row in good}.values())
    good.sort(key=lambda row: [row[name] for name in order])
    times = [row["time"] for row in good if row["time"] is not None]
    said = exchange({"messages": [row["turn"] for row in good]}) | {"call": None, "timestamp": min(times, default=None)}
    return said | fields | ({"incomplete": "unreadable"} if any("turn" not in row for row in rows) else {})
