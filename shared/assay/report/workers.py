"""Transcripts are half of a large report's work, so on a laptop other processes write them."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path

from assay.conversations.judging.verdicts import SHARDS
from assay.conversations.store import ConversationStore
from assay.report.site import Site
from assay.report.transcripts import write_transcripts
from assay.runtime import Runtime
from assay.settings import load_settings

WORTH_A_PROCESS = 300
"""Conversations in one shard. With fewer, starting Python takes longer than the work."""


@contextmanager
def transcripts_meanwhile(site: Site) -> Iterator[None]:
    """Every transcript is written by the time the block has ended."""
    runtime = site.runtime
    sample = islice(ConversationStore(runtime.blobs, runtime.items).heads(SHARDS[0]), WORTH_A_PROCESS)
    if runtime.settings.resources or len(list(sample)) < WORTH_A_PROCESS:
        yield
        write_transcripts(site, SHARDS)
        return
    # -P keeps the user's folder off the import path.
    command = [sys.executable, "-P", "-m", __name__, str(runtime.settings.home), str(site.folder), str(int(site.full))]
    with ExitStack() as stack:
        workers = {}
        # Two, since on a cold disk each spends half of its time waiting.
        for shards in (SHARDS[::2], SHARDS[1::2]):
            workers[shards] = stack.enter_context(subprocess.Popen([*command, shards], stderr=subprocess.DEVNULL))
            stack.callback(workers[shards].kill)
        yield
        for shards, worker in workers.items():
            if worker.wait():
                write_transcripts(site, shards)  # Here, whatever stopped it is raised like any other error.


def _work(home: str, folder: str, full: str, shards: str) -> None:
    with closing(Runtime(load_settings(home=home))) as runtime:
        write_transcripts(Site(runtime, Path(folder), full=full == "1"), shards)


if __name__ == "__main__":
    _work(*sys.argv[1:])
