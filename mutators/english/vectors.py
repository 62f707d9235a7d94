"""How closely two words are related, from a fixed table of word vectors.

data/vectors.npz is derived from sentence-transformers/all-MiniLM-L6-v2 (Apache-2.0). To make it
again, with the `local` extra: `python -m mutators.english.vectors`.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
_DIMENSIONS = 96
_SHORTEST_ROOT = 5


def closest(words: list[str], candidates: Iterable[str]) -> list[float]:
    """Each word's highest cosine with any candidate: 0 where the table lacks either."""
    _, vectors = _table()
    others = vectors[sorted({row for word in candidates if (row := _row(word)) is not None})]
    return [
        0.0 if (row := _row(word)) is None else float((others @ vectors[row]).max(initial=0))
        for word in words
    ]


def relatedness(first: Iterable[str], second: Iterable[str]) -> float | None:
    """The cosine of two texts' mean vectors. None where the table has no word of one of them."""
    _, vectors = _table()
    means = []
    for words in (first, second):
        rows = sorted({row for word in words if (row := _row(word)) is not None})
        if not rows:
            return None
        means.append(vectors[rows].mean(axis=0))
    one, other = _unit(np.array(means))
    return float(one @ other)


def _row(word: str) -> int | None:
    """The word's own row, or its root's: "residues" has none, and "residue" has."""
    rows, _ = _table()
    lengths = range(min(len(word), 20), min(len(word), max(_SHORTEST_ROOT, len(word) - 4)) - 1, -1)
    forms = (word, word.removesuffix("s"), *(word[:length] for length in lengths))
    return next((rows[form] for form in forms if form in rows), None)


@cache
def _table() -> tuple[dict[str, int], NDArray[np.float32]]:
    with files("mutators.english").joinpath("data/vectors.npz").open("rb") as file:
        stored = np.load(file)
        words, vectors = stored["words"].tobytes().decode().split(), stored["vectors"]
    return {word: row for row, word in enumerate(words)}, _unit(vectors)


def _unit(vectors: NDArray[np.generic]) -> NDArray[np.float32]:
    floats = vectors.astype(np.float32)
    floats /= np.linalg.norm(floats, axis=1, keepdims=True)
    return floats


def _build() -> None:
    """Embed each whole word of the model's vocabulary alone, and keep the principal components."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(_SOURCE), AutoModel.from_pretrained(_SOURCE)
    words = sorted(w for w in tokenizer.get_vocab() if w.isascii() and w.isalpha() and len(w) > 2)
    batches = torch.split(torch.tensor(tokenizer(words)["input_ids"]), 512)
    with torch.inference_mode():
        embedded = torch.cat([model(input_ids=ids).last_hidden_state.mean(1) for ids in batches])
    centred = _unit(embedded.numpy())
    centred -= centred.mean(axis=0)
    _, components = np.linalg.eigh(centred.T @ centred)
    reduced = _unit(centred @ components[:, -_DIMENSIONS:])
    np.savez_compressed(
        Path(__file__).with_name("data") / "vectors.npz",
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        vectors=np.round(reduced * 63).astype(np.int8),
    )


if __name__ == "__main__":
    _build()
