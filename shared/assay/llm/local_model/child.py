"""The process that runs llama.cpp: settings come as a JSON line on stdin, and its address goes out on stdout."""

import json
import os
import sys
import threading
from typing import Any


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=_exit_with_parent, daemon=True)
    watcher.start()
    parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever llama.cpp prints belongs in the log.
    server = _serve(**settings)
    print(server.listening_address, file=parent, flush=True)
    watcher.join()


def _exit_with_parent() -> None:
    # The pipe closes however the parent ends, kill -9 included.
    while os.read(0, 1):
        pass
    os._exit(0)


def _serve(path: str, context_tokens: int, api_key: str) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames = ["127.0.0.1"]
    params.port = 0  # Any free port.
    params.api_keys = [api_key]
    params.ui = False
    params.endpoint_slots = False
    params.n_ctx = context_tokens
    params.n_parallel = 1
    params.cache_ram_mib = 1024  # Earlier prompts, kept so that alternating roles each reuse their prefix.
    params.sampling.temp = 0.3
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores
    return xllamacpp.Server(params)


if __name__ == "__main__":
    main()
