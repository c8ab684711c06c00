"""Runs a function over many values in threads, without reading ahead of the work."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from typing import TypeVar

Value = TypeVar("Value")
Result = TypeVar("Result")


def as_finished(function: Callable[[Value], Result], values: Iterable[Value], workers: int) -> Iterator[Result]:
    """Results in the order they finish. The first error starts nothing new, and is raised once the rest have ended."""
    if workers <= 1:
        yield from map(function, values)
        return
    pool, interrupted = ThreadPoolExecutor(workers), False
    try:
        running: set[Future[Result]] = set()
        for value in values:
            if len(running) == workers:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
            running.add(pool.submit(function, value))
        yield from (future.result() for future in as_completed(running))
    except KeyboardInterrupt:
        interrupted = True
        raise
    finally:
        pool.shutdown(wait=not interrupted)


def in_order(function: Callable[[Value], Result], values: Iterable[Value], workers: int) -> list[Result]:
    results = dict(as_finished(lambda pair: (pair[0], function(pair[1])), enumerate(values), workers))
    return [results[number] for number in range(len(results))]
