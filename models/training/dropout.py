"""Dropout's masks, from a hash of each unit's position, the step and the seed.

`keras.random` takes no tensor as its seed and differs between backends. A hash gives every backend and
device the same masks, and fuses with the comparison into one pass over memory.
"""

import math
from collections.abc import Sequence

import numpy as np

from models.network.base import Tensor
from models.network.layers import Dropout
from models.training.backend import ops


def masks(
    layers: Sequence[Dropout], batch_size: int, rates: Tensor, seed: Tensor, step: Tensor
) -> dict[str, Tensor]:
    """For each layer, by its name: 0 for a dropped unit, and 1 / (1 − rate) for a kept one."""
    found, start = {}, _hash(_hash(seed) + step)
    for index, layer in enumerate(layers):
        start, shape = _hash(start + 1), (batch_size, *layer.mask_shape)
        bits = _top_bits(_hash(ops.arange(math.prod(shape), dtype="int32") + start), 24)
        kept = ops.cast(bits, "float32") >= rates[index] * 2.0**24
        found[layer.name] = ops.reshape(ops.cast(kept, "float32") * (1 / (1 - rates[index])), shape)
    return found


def _hash(x: Tensor) -> Tensor:
    """MurmurHash3's finaliser, in wrapping 32-bit integers."""
    for kept, factor in ((16, 0x85EBCA6B), (19, 0xC2B2AE35)):
        x = ops.bitwise_xor(x, _top_bits(x, kept)) * np.uint32(factor).view("int32")
    return ops.bitwise_xor(x, _top_bits(x, 16))


def _top_bits(x: Tensor, count: int) -> Tensor:
    return ops.bitwise_and(ops.right_shift(x, 32 - count), np.int32(2**count - 1))
