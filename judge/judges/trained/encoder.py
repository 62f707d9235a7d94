"""Runs a fine-tuned encoder over a request and its reply."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

REQUEST_TOKENS = (32, 16)
REPLY_TOKENS = (112, 48)
"""How many tokens are read from the start and from the end. Help after a warning comes last."""

Words = Sequence[str]


class Encoder(NamedTuple):
    graph: bytes
    """An ONNX model from `input_ids` and `token_type_ids` to one logit."""
    tokenizer: str
    """A `tokenizers` definition, in JSON."""


class Tokens(NamedTuple):
    input_ids: list[int]
    token_type_ids: list[int]


class PairTokenizer:
    """Turns a request and a reply into the encoder's input, in training and in use."""

    def __init__(self, definition: str) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def __call__(self, request: Words, reply: Words) -> Tokens:
        pair = self._tokenizer.encode(_ends(request, REQUEST_TOKENS), _ends(reply, REPLY_TOKENS))
        parts = pair.sequence_ids
        dropped: set[int] = set()
        for part, (head, tail) in enumerate((REQUEST_TOKENS, REPLY_TOKENS)):
            dropped.update([at for at, owner in enumerate(parts) if owner == part][head:-tail])
        return Tokens(
            [token for at, token in enumerate(pair.ids) if at not in dropped],
            [kind for at, kind in enumerate(pair.type_ids) if at not in dropped],
        )


class EncoderRunner:
    def __init__(self, encoder: Encoder) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            encoder.graph, options, providers=["CPUExecutionProvider"]
        )
        self._tokenize = PairTokenizer(encoder.tokenizer)

    def logits(self, pairs: Sequence[tuple[Words, Words]]) -> list[float]:
        # One row a call: int8 scales are chosen per call, so rows in a batch would affect
        # each other. Threads across rows win the speed back.
        pool = ThreadPoolExecutor(_thread_count())
        try:
            return list(pool.map(self._logit, pairs))
        finally:
            pool.shutdown(cancel_futures=True)

    def _logit(self, pair: tuple[Words, Words]) -> float:
        tokens = self._tokenize(*pair)._asdict()
        feed = {name: np.array([ids], dtype=np.int64) for name, ids in tokens.items()}
        return float(self._session.run(None, feed)[0].item())


def _ends(words: Words, budget: tuple[int, int]) -> str:
    """A word is at least one token, so the words between the ends need no tokenizing."""
    head, tail = budget
    return " ".join(words if len(words) <= head + tail else [*words[:head], *words[-tail:]])


def _thread_count() -> int:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) else min(os.cpu_count() or 1, 8)
