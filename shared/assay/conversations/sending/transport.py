"""What a `Producer` needs of HTTP or Kinesis, and what the two share. It uses the standard library only."""

import random
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from assay.errors import InputError

START_BYTES = 64_000
"""A record that is too large is sent cut to this, which marks its conversation as incomplete."""
ATTEMPTS = 6

T = TypeVar("T")
Send = Callable[[list[bytes]], None]
"""It takes conversations as JSON, and raises `InputError` for what would be refused again. Any other error may pass."""


class Rejection(InputError):
    """All was sent, but `count` records cannot be read."""

    def __init__(self, message: str, count: int) -> None:
        super().__init__(message)
        self.count = count


def attempts() -> Iterator[int]:
    for attempt in range(ATTEMPTS):
        if attempt:
            time.sleep(random.uniform(0.025, 0.05) * 2**attempt)
        yield attempt


def batches(records: list[T], size_of: Callable[[T], int], most_records: int, most_bytes: int) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for record in records:
        if batch and (len(batch) == most_records or size + size_of(record) > most_bytes):
            yield batch
            batch, size = [], 0
        batch.append(record)
        size += size_of(record)
    if batch:
        yield batch
