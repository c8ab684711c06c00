"""Shows a service's progress on stderr: a live bar on a terminal, and a line now and then anywhere else."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, SpinnerColumn, TextColumn, TimeElapsedColumn

from assay.cli.terminal import Notes, note
from assay.runtime import Runtime
from assay.services.progress import Progress
from assay.settings import Role, Settings

_SECONDS_BETWEEN_LINES = 10


class _Shown(Notes):
    def __init__(self, bar: rich.progress.Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("starting", total=None)
        self._line, self._line_time = "", time.monotonic()

    def update(self, done: int, total: int | None, activity: str) -> None:
        if not self._bar.disable:
            self._bar.update(self._task, completed=done, total=total, description=activity)
        elif time.monotonic() - self._line_time >= _SECONDS_BETWEEN_LINES:
            line = f"[{done}/{total}] {activity}" if total else activity
            if line != self._line:
                self._line, self._line_time = line, time.monotonic()
                note(line)


@contextmanager
def show_progress(runtime: Runtime, roles: Iterable[Role] = ()) -> Iterator[Progress]:
    """`roles` are those whose models the work will call."""
    fetch_local_models(runtime.settings, roles)
    with progress_bar() as bar:
        yield _Shown(bar)


def fetch_local_models(settings: Settings, roles: Iterable[Role]) -> None:
    """On a terminal, download before the work's own progress bar starts, since it would draw over the download's."""
    if sys.stderr.isatty() and (local := [role for role in roles if settings.provider_for(role) == "local"]):
        from assay.llm.local_model.weights import ensure_gguf

        for model in {settings.model_for(role) for role in local}:
            ensure_gguf(model, settings.model_cache.expanduser())


def progress_bar() -> rich.progress.Progress:
    """A live bar on stderr that leaves no trace, and shows nothing unless stderr is a terminal."""
    columns = (SpinnerColumn(), BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn())
    return rich.progress.Progress(
        *columns,
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
