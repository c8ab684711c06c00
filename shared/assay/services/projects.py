"""Starts a project: a commented settings file and one spec."""

from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel

_FILES = (Path("assay.toml"), Path("specs/meeting-actions.yaml"))


class StarterFile(BaseModel):
    path: Path
    written: bool
    """False when a file of that name was there, and was kept."""


def init_project(folder: Path) -> list[StarterFile]:
    starter = files("assay") / "cli" / "starter"
    return [_write(folder / name, (starter / name.name).read_bytes()) for name in _FILES]


def _write(path: Path, content: bytes) -> StarterFile:
    if path.exists():
        return StarterFile(path=path, written=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return StarterFile(path=path, written=True)
