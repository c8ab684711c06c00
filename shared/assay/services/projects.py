"""Starts a project: a commented settings file and one spec."""

from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel

from assay.conversations.judging.rubric import BUNDLED_NAMES
from assay.errors import InputError
from assay.files.text import did_you_mean

_FILES = (Path("assay.toml"), Path("specs/meeting-actions.yaml"))


class StarterFile(BaseModel):
    path: Path
    written: bool
    """False when a file of that name was there, and was kept."""


def init_project(folder: Path, rubric: str = "coding") -> list[StarterFile]:
    """`rubric` is the bundled one for the team's kind of agent."""
    if (name := rubric.strip().lower()) not in BUNDLED_NAMES:
        hint = did_you_mean(name, BUNDLED_NAMES)
        raise InputError(f"no rubric {rubric!r} is bundled{hint}; choose one of {', '.join(BUNDLED_NAMES)}")
    starter = files("assay") / "cli" / "starter"
    texts = {path: (starter / path.name).read_text(encoding="utf-8") for path in _FILES}
    return [
        _write(folder / path, text.replace('rubric = "coding"', f'rubric = "{name}"')) for path, text in texts.items()
    ]


def _write(path: Path, text: str) -> StarterFile:
    if path.exists():
        return StarterFile(path=path, written=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return StarterFile(path=path, written=True)
