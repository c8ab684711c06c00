"""The system prompt that a job works on: from a file, or the one that the logs record."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from assay.errors import InputError
from assay.files.documents import read_text
from assay.jobs.inputs import put_input
from assay.jobs.results import SHARED
from assay.records import Record
from assay.storage.ports import Blobs

_LARGEST_PROMPT = 1_000_000


class PromptFile(Record):
    text: str


def store_prompt(blobs: Blobs, path: Path | None) -> str | None:
    """The id under which a job finds the system prompt in this file."""
    if path is None:
        return None
    if not (text := read_text(path, _LARGEST_PROMPT)).strip():
        raise InputError(f"{path}: is empty; it should hold the system prompt")
    return put_input(blobs, PromptFile(text=text))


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
