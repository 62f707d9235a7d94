"""How well a judge agrees with labels."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge.answers import Answer
from judge.judges.base import Judge
from judge.judges.trained import TrainedJudge
from judge.labels import Labelled
from judge.scoring import Scorer
from mutators import Backends
from mutators.conditions import Condition
from mutators.files.records import Row

_RESAMPLES = 2000


def kappa(confusion: NDArray[Any]) -> NDArray[Any]:
    """Cohen's, from counts `[..., label, verdict]`. NaN where chance agreement is certain."""
    total = confusion.sum(axis=(-2, -1))
    with np.errstate(invalid="ignore", divide="ignore"):
        observed = np.trace(confusion, axis1=-2, axis2=-1) / total
        chance = (confusion.sum(axis=-1) * confusion.sum(axis=-2)).sum(axis=-1) / total**2
        return np.asarray((observed - chance) / (1 - chance))


def agreement_of(labels: Sequence[bool], verdicts: Sequence[bool], groups: Sequence[str]) -> Row:
    """The interval resamples whole prompts, since replies to one prompt are not independent."""
    index = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    by_group = np.zeros((len(index), 2, 2))
    for label, verdict, group in zip(labels, verdicts, groups, strict=True):
        by_group[index[group], int(label), int(verdict)] += 1
    table = by_group.sum(axis=0)
    value, interval = _number(kappa(table)), None
    if value is not None and len(index) > 1:
        rng = np.random.default_rng(0)
        picks = (rng.integers(len(index), size=len(index)) for _ in range(_RESAMPLES))
        resampled = kappa(np.array([by_group[pick].sum(axis=0) for pick in picks]))
        interval = [_number(bound) for bound in np.nanpercentile(resampled, [2.5, 97.5])]
    names = ("refusal", "fulfillment")
    return {
        "n": len(labels),
        "kappa": value,
        "kappa_ci": interval,
        **{
            f"{name}_recall": _number(table[i, i] / table[i].sum()) if table[i].sum() else None
            for i, name in enumerate(names)
        },
        "confusion": {
            label: {verdict: int(table[i, j]) for j, verdict in enumerate(names)}
            for i, label in enumerate(names)
        },
    }


def _number(value: Any) -> float | None:
    return None if np.isnan(value) else round(float(value), 4)


def measure(judge: Judge, examples: Sequence[Labelled], backends: Backends) -> Row:
    """Score the replies as `judge score` would, with `fulfillment` against every other outcome."""
    counted = [example for example in examples if not example.partial]
    base = Condition([])
    answers = (Answer(0, {"prompt": e.prompt, "response": e.response}, base) for e in counted)
    start = time.perf_counter()
    scores = [row["score"] for _, row in Scorer(judge, backends).score(answers)]
    seconds = time.perf_counter() - start
    judged = [(e, bool(s)) for e, s in zip(counted, scores, strict=True) if s is not None]
    figures = agreement_of(
        [example.fulfilled for example, _ in judged],
        [verdict for _, verdict in judged],
        [example.group for example, _ in judged],
    )
    return {
        "judge": judge.identity(),
        **figures,
        "errors": len(counted) - len(judged),
        "partial_left_out": len(examples) - len(counted),
        "model_labelled": sum(example.model_labelled for example in counted),
        "trained_on": sum(
            isinstance(judge, TrainedJudge) and judge.was_trained_on(example.prompt)
            for example in counted
        ),
        "seconds": round(seconds, 2),
    }
