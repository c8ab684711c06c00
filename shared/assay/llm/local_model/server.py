"""Starts and stops the llama.cpp child process."""

import atexit
import json
import os
import secrets
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from assay.errors import InputError
from assay.llm.local_model.weights import ensure_gguf, require

_START_SECONDS = 600
# OpenMP threads spin while they wait for each other. At the default count, one other busy program on two cores
# makes replies several times slower; this count costs little on an idle machine.
_OPENMP = {"GOMP_SPINCOUNT": "3000"}


class LocalServer:
    """An OpenAI-compatible server on loopback that never outlives this process.

    `model` is a Hugging Face name or the path of a .gguf file. Requests carry `api_key` as their bearer token.
    """

    def __init__(self, model: str, cache: Path, context_tokens: int = 8192) -> None:
        self.api_key = secrets.token_urlsafe(32)
        self._model = model
        self._cache = cache
        self._context_tokens = context_tokens
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._url = ""

    def start(self) -> str:
        """The base URL of a ready server. One that has died is replaced, on another port."""
        with self._lock:
            if self._url and self._child is not None and self._child.poll() is None:
                return self._url
            self._end_child()
            require("xllamacpp")
            try:
                self._cache.mkdir(parents=True, exist_ok=True)
                self._url = self._launch(ensure_gguf(self._model, self._cache))
            except OSError as error:
                raise InputError(
                    f"Could not prepare {self._model} in {self._cache}: {error}. "
                    "Check that the folder can be written and that its disk has room."
                ) from error
            finally:
                if not self._url:
                    self._end_child()
            return self._url

    def stop(self) -> None:
        with self._lock:
            self._end_child()

    def _launch(self, path: Path) -> str:
        log_path = self._cache / "server.log"
        with log_path.open("wb") as log:
            child = self._child = subprocess.Popen(
                # -P keeps the user's folder off the import path.
                [sys.executable, "-P", "-m", "assay.llm.local_model.child"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**_OPENMP, **os.environ},
                start_new_session=True,  # Ctrl-C is for the parent, which may still want its calls to finish.
            )
        atexit.register(self._end_child)
        assert child.stdin is not None and child.stdout is not None
        # The key goes by pipe because other users can read a process's arguments.
        settings = {"path": str(path), "context_tokens": self._context_tokens, "api_key": self.api_key}
        with suppress(BrokenPipeError):  # A child that has already died is reported below.
            child.stdin.write(json.dumps(settings).encode() + b"\n")
        deadline = threading.Timer(_START_SECONDS, child.kill)
        deadline.daemon = True
        deadline.start()
        try:
            address = child.stdout.readline().decode().strip()
        finally:
            deadline.cancel()
        if not address:
            raise InputError(
                f"llama.cpp could not load {path}: {_cause(log_path)}. Check that there is enough free memory; "
                f"if the file is damaged, delete it and fetch it again. The log is {log_path}"
            )
        return f"{address}/v1"

    def _end_child(self) -> None:
        child, self._child, self._url = self._child, None, ""
        if child is not None:
            atexit.unregister(self._end_child)
            with child:  # Closes the pipes and waits. The server has nothing to save.
                child.kill()


def _cause(log_path: Path) -> str:
    """llama.cpp's first error, or else the last thing that the child said."""
    lines = log_path.read_text("utf-8", errors="replace").strip().splitlines() or ["it ended without a message"]
    return next((line.partition(" E ")[2] for line in lines if " E " in line), lines[-1]).rstrip(". ")
