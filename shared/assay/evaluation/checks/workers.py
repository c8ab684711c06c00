"""Processes that run a user's code. One is kept from call to call, and replaced when it hangs or dies.

A task is a line of JSON on a runner's stdin. Its answer is a line that starts with the task's `mark`, which sets it
apart from all that the code prints. The answer has a `value`, a failed `assertion`, or an `error`.
"""

import json
import os
import secrets
import signal
import subprocess
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from assay.evaluation.checks.base import CannotCheck, TooSlow
from assay.files.text import one_line

SECONDS = 60
# Starting a process costs as much as a hundred quick calls, so a call first waits this long for a busy one.
_WAIT_SECONDS = 0.5


class _Worker:
    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, start_new_session=True
            )
        except OSError as error:
            raise CannotCheck(f"{command[0]} cannot be started: {error.strerror}") from None
        self._mark = secrets.token_hex(8)
        self.is_killed = False

    def call(self, task: dict[str, Any]) -> dict[str, Any]:
        tasks, lines, last = self._process.stdin, self._process.stdout, b""
        assert tasks and lines
        own = {"mark": self._mark, "seconds": SECONDS}
        limit = threading.Timer(SECONDS, self.kill)
        limit.daemon = True
        limit.start()
        try:
            with suppress(BrokenPipeError):
                tasks.write(json.dumps(task | own, default=str).encode() + b"\n")
                tasks.flush()
            for line in lines:
                if line.startswith(self._mark.encode()):
                    return dict(json.loads(line[len(self._mark) :]))
                last = line.strip() or last
        finally:
            limit.cancel()
        if self.is_killed:
            raise TooSlow(f"the function took over {SECONDS} s")
        self.kill()
        said = one_line(last.decode(errors="replace"))
        return {"error": said or f"status {self._process.wait()}", "try_new_process": True}

    def kill(self) -> None:
        """With every process that the code started."""
        if not self.is_killed:
            self.is_killed = True
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL) if os.name == "posix" else self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


class Workers:
    """Those of one runner. There are never more than calls at once."""

    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._all: set[_Worker] = set()
        self._lock = threading.Lock()
        self._is_closed = False

    def call(self, task: dict[str, Any]) -> dict[str, Any]:
        """An earlier case may be why a kept process died or cannot load a file, so a new one then has the last word."""
        with suppress(Empty):
            answer = self._call(self._idle.get(timeout=_WAIT_SECONDS if self._all else 0), task)
            if not answer.get("try_new_process"):
                return answer
        with self._lock:
            if self._is_closed:
                raise CannotCheck("the run has ended")
            self._all.add(worker := _Worker(self._command))
        return self._call(worker, task)

    def _call(self, worker: _Worker, task: dict[str, Any]) -> dict[str, Any]:
        is_sound = False
        try:
            answer = worker.call(task)
            is_sound = not answer.get("try_new_process")
            return answer
        finally:
            with self._lock:
                if is_sound and not worker.is_killed:
                    self._idle.put(worker)
                else:
                    self._all.discard(worker)
                    worker.close()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in self._all:
                worker.kill()
            with suppress(Empty):
                while True:
                    self._idle.get_nowait().close()
