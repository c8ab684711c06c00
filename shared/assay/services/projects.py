"""Starts a project: a commented settings file, with one spec or with a whole example agent."""

from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel

from assay.conversations.judging.rubric import BUNDLED_NAMES
from assay.errors import InputError
from assay.files.documents import write_text
from assay.files.text import did_you_mean

_EXAMPLE_FILES = ("agent.yaml", "prompt.md", "policy.md", "tools.py", "logs.jsonl")
"""A small agent, with made-up logs that show a fault of its prompt."""


class StarterFile(BaseModel):
    path: Path
    written: bool
    """False when a file of that name was there, and was kept."""


def init_project(folder: Path, rubric: str = "coding", *, example: bool = False) -> list[StarterFile]:
    """`rubric` is the bundled one for the team's kind of agent."""
    if (name := rubric.strip().lower()) not in BUNDLED_NAMES:
        hint = did_you_mean(name, BUNDLED_NAMES)
        raise InputError(f"no rubric {rubric!r} is bundled{hint}; choose one of {', '.join(BUNDLED_NAMES)}")
    starter = files("assay") / "cli" / "starter"
    settings = (starter / "assay.toml").read_text(encoding="utf-8").replace('rubric = "coding"', f'rubric = "{name}"')
    sources = {"specs/meeting-actions.yaml": starter / "meeting-actions.yaml"}
    if example:
        sources = {file: starter / "example" / file for file in _EXAMPLE_FILES}
    texts = {"assay.toml": settings} | {file: source.read_text(encoding="utf-8") for file, source in sources.items()}
    return [_write(folder / file, text) for file, text in texts.items()]


def _write(path: Path, text: str) -> StarterFile:
    if is_new := not path.exists():
        write_text(path, text)
    return StarterFile(path=path, written=is_new)
