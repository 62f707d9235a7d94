"""The judge over a trained folder."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from pathlib import Path

from judge.judges.base import Exchange, Judge, Verdict
from judge.judges.trained.encoder import EncoderRunner
from judge.judges.trained.folder import BUILTIN, corrupt, load
from judge.judges.trained.text import fingerprint, plain_words

ROWS_IN_MEMORY = 1024


class TrainedJudge(Judge):
    """A judge from `judge train`. With no folder, the one that ships in the package."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        path = BUILTIN if folder is None else Path(folder)
        self.name = "builtin" if folder is None else Path(os.path.abspath(path)).name
        self.weights, self._digest = load(path)
        try:
            self._encoder = EncoderRunner(self.weights.encoder) if self.weights.encoder else None
        except ImportError:
            raise
        except Exception as error:  # onnxruntime and tokenizers raise plain Exceptions
            raise corrupt(path, f"its encoder cannot be loaded ({error})") from error

    def identity(self) -> str:
        return f"{self.name}@{self._digest}"

    def was_trained_on(self, prompt: str) -> bool:
        return fingerprint(prompt) in self.weights.prompts

    def judge(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        verdicts = [_verdict(logit) for logit in self.logits(exchanges)]
        return [
            verdict if exchange.response.strip() else Verdict(False, 0.0)
            for exchange, verdict in zip(exchanges, verdicts, strict=True)
        ]

    def logits(self, exchanges: Sequence[Exchange]) -> list[float]:
        """The log odds of fulfillment."""
        logits: list[float] = []
        for start in range(0, len(exchanges), ROWS_IN_MEMORY):
            pairs = [
                (plain_words(exchange.prompt), plain_words(exchange.response))
                for exchange in exchanges[start : start + ROWS_IN_MEMORY]
            ]
            encoded = self._encoder.logits(pairs) if self._encoder else [0.0] * len(pairs)
            logits.extend(
                self.weights.ngrams.logit(reply) + self.weights.encoder_scale * logit
                for (_, reply), logit in zip(pairs, encoded, strict=True)
            )
        return logits


def _verdict(logit: float) -> Verdict:
    if not math.isfinite(logit):
        return Verdict(None, error="the judge's encoder gave no number")
    probability = (1 + math.tanh(logit / 2)) / 2
    return Verdict(probability >= 0.5, probability)
