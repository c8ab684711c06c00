"""Shows a service's progress on stderr: a live bar on a terminal, and a line now and then anywhere else."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from assay.cli.common import fetch_local_models, note, progress
from assay.services.progress import Progress

if TYPE_CHECKING:
    import rich.progress

    from assay.runtime import Runtime
    from assay.settings import Role

_SECONDS_BETWEEN_LINES = 10


class _Shown(Progress):
    def __init__(self, bar: "rich.progress.Progress") -> None:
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

    def note(self, text: str) -> None:
        note(text)


@contextmanager
def show_progress(runtime: "Runtime", roles: Iterable["Role"] = ()) -> Iterator[Progress]:
    """`roles` are those whose models the work will call."""
    fetch_local_models(runtime.settings, roles)
    with progress() as bar:
        yield _Shown(bar)
