"""What a laptop's server does from time to time, and a deployed environment does on its own schedules."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import cause_of
from assay.llm.gateway import Session
from assay.local.judging import STOP_SECONDS
from assay.local.retention import expire
from assay.runtime import Runtime

_EVERY_SECONDS = 900


@contextmanager
def upkeep(runtime: Runtime, note: Callable[[str], None], judging: Session | None) -> Iterator[None]:
    """For the length of the block: delete what has expired.

    Given the judge's session, whose cap it shares, also sort conversations into topics and look for a drop in quality.
    """
    tasks: list[Callable[[Runtime], None]] = [partial(expire, writing=True)]
    if judging:
        tasks += [partial(_sort_topics, session=judging), _monitor]
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.is_set():
            for task in tasks:
                try:
                    task(runtime)
                except Exception as error:  # noqa: BLE001
                    if not stopped.is_set():  # Stopping closes the store under it.
                        note(f"warning: upkeep: {cause_of(error)}")
            stopped.wait(_EVERY_SECONDS)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(STOP_SECONDS)


def _sort_topics(runtime: Runtime, session: Session) -> None:
    from assay.services.topics import keep_sorted

    keep_sorted(runtime, session)


def _monitor(runtime: Runtime) -> None:
    if VerdictStore(runtime.items).versions():
        from assay.services.monitoring import monitor

        if error := monitor(runtime).error:
            raise error
