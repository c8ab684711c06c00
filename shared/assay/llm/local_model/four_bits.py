"""Writes llama.cpp's Q4_K blocks, which the `gguf` package can only read.

Of the 4-bit formats it is the one that llama.cpp multiplies fastest on a CPU. A block holds eight groups of 32 weights.
A weight is `step * level - offset`, with a 4-bit level of its own and its group's step and offset.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 256


def quantize(rows: NDArray[Any]) -> NDArray[Any]:
    """The bytes of each row, whose length is a multiple of `BLOCK`."""
    groups = rows.reshape(-1, 8, 32)
    lowest = np.minimum(groups.min(axis=2), 0)
    step_unit, steps = _six_bits((groups.max(axis=2) - lowest) / 15)
    offset_unit, offsets = _six_bits(-lowest)
    step, offset = step_unit.astype(np.float32) * steps, offset_unit.astype(np.float32) * offsets
    levels = np.rint((groups + offset[..., None]) * _inverse(step)[..., None]).clip(0, 15).astype(np.uint8)
    block = [
        step_unit.view(np.uint8),
        offset_unit.view(np.uint8),
        # The first four groups get a byte each. Its two spare bits hold the top of the last four groups' values.
        steps[:, :4] | (steps[:, 4:] >> 4 << 6),
        offsets[:, :4] | (offsets[:, 4:] >> 4 << 6),
        (steps[:, 4:] & 15) | (offsets[:, 4:] << 4),
        (levels[:, 0::2] | (levels[:, 1::2] << 4)).reshape(len(groups), -1),
    ]
    return np.concatenate(block, axis=1).reshape(len(rows), -1)


def _six_bits(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each block's values as a 16-bit unit, and whole multiples of it."""
    unit = (values.max(axis=1, keepdims=True) / 63).astype(np.float16)
    return unit, np.rint(values * _inverse(unit.astype(np.float32))).clip(0, 63).astype(np.uint8)


def _inverse(values: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.divide(1, values, out=np.zeros_like(values), where=values > 0))
