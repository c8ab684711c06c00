"""Logs that come as CSV or Parquet, as records like those of JSON Lines."""

import re
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any

from assay.errors import InputError
from assay.files.parquet import PARQUET
from assay.files.tables import open_table, read_table

PEEK = 4096
COLUMNS = {
    "conversation_id": ("conversation_id", "session_id", "thread_id", "chat_id", "dialogue_id", "conversation"),
    "role": ("role", "speaker", "sender", "author", "from"),
    "content": ("content", "text", "message", "body", "utterance", "value", "parts"),
    "position": ("position", "message_index", "index", "sequence", "seq", "turn_index", "turn_number", "turn"),
    "timestamp": ("timestamp", "created_at", "sent_at", "time", "date"),
}
"""What a table with a row for each message may call its columns, in order of preference."""
_LIKELY = [name for names in COLUMNS.values() for name in names] + ["messages", "user_id"]
_NAME = re.compile(r"\.(csv|tsv|parquet)(\.gz)?$", re.IGNORECASE)
_JSON = re.compile(rb"\s*[\[{]")
_HEADER = re.compile(
    rb"""(^|[,;\t|]) *"?(%s|messages)"? *([,;\t|]|\r?$)""" % "|".join(COLUMNS["role"]).encode(),
    re.IGNORECASE | re.MULTILINE,
)


def is_table(head: bytes, source: str) -> bool:
    """Standard input has no name to go by."""
    if _JSON.match(head) or not head.strip():
        return False
    return head.startswith(PARQUET) or bool(_NAME.search(source) or _HEADER.search(head[:PEEK]))


def rows_of(file: BufferedReader, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """A blank cell is left out, as a JSON record would leave out its key."""
    for number, row in read_table(file, source, [], _LIKELY).records():
        blank_text = {name: "" for name, cell in row.items() if name.lower() in COLUMNS["content"]}
        yield number, blank_text | {name: cell for name, cell in row.items() if cell is not None and cell != ""}


def holds_messages(path: Path) -> bool:
    """For a table that was found in a folder, where labels and results are kept too."""
    if not _NAME.search(path.name):
        return False
    try:
        with open_table(path, [], _LIKELY) as table:
            columns = set(table.columns)
    except InputError:
        return True  # Reading it will say what is wrong.
    return "messages" in columns or not any(columns.isdisjoint(COLUMNS[name]) for name in ("role", "content"))
