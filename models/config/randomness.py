"""An independent random stream for each purpose, so that changing one setting disturbs no other draw."""

import zlib

import numpy as np


def seed_for(seed: int, purpose: str) -> int:
    return zlib.crc32(f"{seed}/{purpose}".encode()) % 2**31


def generator(seed: int, purpose: str) -> np.random.Generator:
    return np.random.default_rng([seed, seed_for(seed, purpose)])
