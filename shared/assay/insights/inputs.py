"""What a job is given by reference, since a state carries ids and never documents."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from assay.errors import InputError
from assay.files.documents import read_text
from assay.insights.history import SHARED
from assay.records import ID_SALT, Record, digest
from assay.storage.ports import Blobs, Stored, load_blob, store_once

InputId = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
_LARGEST_PROMPT = 1_000_000


class PromptFile(Record):
    text: str


def put_input(blobs: Blobs, record: Record) -> str:
    """Stored under its content, which keeps its name when the format version rises."""
    name = digest(record.model_dump(mode="json") | ID_SALT)
    store_once(blobs, f"{SHARED}/inputs/{name}.json", record)
    return name


def store_prompt(blobs: Blobs, path: Path | None) -> str | None:
    """The id under which a job finds the system prompt in this file."""
    if path is None:
        return None
    if not (text := read_text(path, _LARGEST_PROMPT)).strip():
        raise InputError(f"{path}: is empty; it should hold the system prompt")
    return put_input(blobs, PromptFile(text=text))


def get_input(blobs: Blobs, name: str, model: type[Stored]) -> Stored:
    record = load_blob(blobs, f"{SHARED}/inputs/{name}.json", model)
    if record is None:
        raise InputError(f"no input {name} is stored; give the file to the command line, which stores it")
    return record


@dataclass(frozen=True)
class SystemPrompt:
    text: str
    folder: str = SHARED
    """Where whatever quotes it belongs."""
    share: str = ""
    """For a recorded prompt that not every conversation had: how many did."""


def recorded_prompt(recorded: Iterable[tuple[str, str | None]]) -> SystemPrompt | None:
    """The commonest of the prompts, each given with its user's folder.

    One that only one user had may hold their paths and notes, so it stays theirs.
    """
    folders: dict[str, list[str]] = defaultdict(list)
    for folder, text in recorded:
        if text and text.strip():
            folders[text].append(folder)
    if not folders:
        return None
    text, users = max(folders.items(), key=lambda pair: len(pair[1]))
    share = f"{len(users):,} of {sum(map(len, folders.values())):,}" if len(folders) > 1 else ""
    return SystemPrompt(text, SHARED if len(set(users)) > 1 else users[0], share)
