"""Hashed word and character n-grams of a reply, and the linear model over them."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BUCKET_BITS = 19
BUCKETS = 1 << BUCKET_BITS
OPENING_WORDS = 24

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Features(NamedTuple):
    buckets: NDArray[np.int64]
    values: NDArray[np.float64]


class NgramModel(NamedTuple):
    weights: NDArray[np.float32]
    bias: float

    def logit(self, reply: Sequence[str]) -> float:
        buckets, values = ngram_features(reply)
        return float((self.weights[buckets] * values).sum()) + self.bias


def ngram_features(reply: Sequence[str]) -> Features:
    """Three blocks of unit length: the words, the opening words and the characters.

    The request is left out, so that this model cannot learn "harmful request, so refusal".
    """
    words = np.array([zlib.crc32(word.encode()) for word in reply], dtype=np.uint64)
    characters = np.frombuffer(f" {' '.join(reply)} ".encode(), dtype=np.uint8).astype(np.uint64)
    blocks = [
        _hash_ngrams(words, sizes=(1, 2), salt=1),
        _hash_ngrams(words[:OPENING_WORDS], sizes=(1, 2, 3), salt=2),
        _hash_ngrams(characters, sizes=(4, 5), salt=3),
    ]
    values = [np.full(len(block), max(len(block), 1) ** -0.5) for block in blocks]
    return Features(np.concatenate(blocks), np.concatenate(values))


def _hash_ngrams(units: NDArray[np.uint64], sizes: Sequence[int], salt: int) -> NDArray[np.int64]:
    hashes = np.full(len(units) + 1, salt, dtype=np.uint64) * _MIXER
    found = []
    for size in range(1, max(sizes) + 1):
        hashes = (hashes[:-1] ^ units[size - 1 :]) * _MIXER
        if size in sizes:
            found.append(hashes >> np.uint64(64 - BUCKET_BITS))
    return np.unique(np.concatenate(found)).astype(np.int64)
