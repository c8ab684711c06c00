"""Puts a user in a cohort, as GrowthBook's hash version 2 and bucket ranges do.

This module sits in an application's request path, so it imports next to nothing.
"""

import warnings
from collections.abc import Mapping, Sequence

from assay.errors import InputError

TYPE_CHECKING = False  # Importing typing would be most of this module's cost.
if TYPE_CHECKING:
    from typing import Any

BUCKETS = 10_000
CONTROL = "control"


def assign(user_id: str | int, *, seed: str, weights: Mapping[str, float], coverage: float = 1.0) -> str | None:
    """The user's variant, or None outside the coverage and for a user with no id.

    The order of `weights` matters. Raising `coverage` adds users and moves none.
    """
    if not weights or not all(weight >= 0 for weight in weights.values()):
        raise InputError("weights must give each variant a share of 0 or more, as in {'control': 0.5, 'new': 0.5}")
    if user_id is None or user_id == "":
        return None
    point = hash_point(seed, str(user_id))
    for name, (start, end) in zip(weights, bucket_ranges(list(weights.values()), coverage), strict=True):
        if start <= point < end:
            return name
    return None


class PublishedSplit:
    """How an experiment divides users, as a published document gives it. It is checked here, off the request path."""

    def __init__(self, given: Mapping[str, "Any"]) -> None:
        self.seed, self.coverage = str(given["seed"]), float(given["coverage"])
        self.weights = {each["name"]: float(each["weight"]) for each in given["variants"]}
        self.paused = {each["name"] for each in given["variants"] if each["paused"]}
        if not self.weights or not all(weight >= 0 for weight in self.weights.values()):
            raise ValueError(f"{self.seed} has a weight below 0, or no cohort")

    def cohort_of(self, user_id: str | int) -> str | None:
        """None for a user who is outside the experiment, or whose cohort is paused."""
        cohort = assign(user_id, seed=self.seed, weights=self.weights, coverage=self.coverage)
        return None if cohort in self.paused else cohort


def hash_point(seed: str, user_id: str) -> float:
    return _fnv1a(str(_fnv1a(seed + user_id))) % BUCKETS / BUCKETS


def bucket_ranges(weights: Sequence[float], coverage: float) -> list[tuple[float, float]]:
    if not 0.99 <= sum(weights) <= 1.01:
        warnings.warn("the weights do not add up to 1, so the split is even, as in GrowthBook", stacklevel=3)
        weights = [1 / len(weights)] * len(weights)
    coverage = min(max(coverage, 0.0), 1.0)
    ranges, start = [], 0.0
    for weight in weights:
        ranges.append((start, start + coverage * weight))
        start += weight
    return ranges


def _fnv1a(text: str) -> int:
    """32-bit FNV-1a over UTF-16 code units, which is what GrowthBook's JavaScript SDK hashes."""
    data = text.encode("utf-16-le", "surrogatepass")
    value = 0x811C9DC5
    for low, high in zip(data[::2], data[1::2], strict=True):
        value = (value ^ (high << 8 | low)) * 0x01000193 & 0xFFFFFFFF
    return value
