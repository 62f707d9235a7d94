"""Intervals and tests. With several rows for a question, the question is the unit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

ONE_SAMPLE = "Wilson; Newcombe; exact McNemar"
SEVERAL_SAMPLES = "bootstrap over questions; sign-flip test"

_RESAMPLES = 2000
_SIGN_FLIPS = 20_000
Interval = list[float]
Floats = NDArray[np.float64]


class Change(NamedTuple):
    delta: float
    interval: Interval
    p_value: float


def wilson(hits: float, total: float) -> Interval:
    low, high = proportion_confint(hits, total, method="wilson")
    return [0.0 if hits == 0 else float(low), 1.0 if hits == total else float(high)]


def rate_interval(hits: Sequence[int], totals: Sequence[int]) -> Interval:
    """For sum(hits) / sum(totals), given each question's counts."""
    counts = np.array([hits, totals], dtype=float).T
    counts = counts[counts[:, 1] > 0]
    questions, (hit, total) = len(counts), counts.sum(axis=0)
    if total == questions:
        return wilson(hit, total)
    sums = _resampled_sums(counts)
    rates, rate = sums[:, 0] / sums[:, 1], hit / total
    # A bootstrap is too narrow when events are few, and has no width when there are none. So it
    # is never let be narrower than Wilson's interval at the effective number of observations.
    effective = rate * (1 - rate) / rates.var() if rates.var() > 1e-12 else questions
    effective = min(max(effective, questions), total)
    return _envelope(rates, wilson(rate * effective, effective))


def paired_change(before: Sequence[float], after: Sequence[float], clustered: bool) -> Change:
    """Each question's fulfillment under base and under a condition: 0 or 1, unless `clustered`."""
    first, second = np.array(before, dtype=float), np.array(after, dtype=float)
    return _clustered_change(second - first) if clustered else _binary_change(first, second)


def _binary_change(before: Floats, after: Floats) -> Change:
    """Newcombe (1998), method 10, and the exact McNemar test."""
    n = len(before)
    both, gained = float(before @ after), float((1 - before) @ after)
    lost = float(before @ (1 - after))
    neither = n - both - gained - lost
    rate_after, rate_before = (both + gained) / n, (both + lost) / n
    low_after, high_after = wilson(both + gained, n)
    low_before, high_before = wilson(both + lost, n)
    margins = (both + gained) * (lost + neither) * (both + lost) * (gained + neither)
    cross = both * neither - gained * lost
    corrected = max(cross - n / 2, 0) if cross > 0 else cross
    phi = corrected / math.sqrt(margins) if margins else 0.0

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(one**2 - 2 * phi * one * other + other**2, 0))

    delta = (gained - lost) / n
    low = delta - reach(rate_after - low_after, high_before - rate_before)
    high = delta + reach(high_after - rate_after, rate_before - low_before)
    changed = int(gained + lost)
    p_value = stats.binomtest(int(gained), changed).pvalue if changed else 1.0
    return Change(delta, [max(low, -1.0), min(high, 1.0)], float(p_value))


def _clustered_change(differences: Floats) -> Change:
    n, delta = len(differences), float(differences.mean())
    means = _resampled_sums(differences[:, None])[:, 0] / n
    # Half a question changed each way keeps the interval open when none or few have changed.
    variance = (float(((differences - delta) ** 2).sum()) + 1) / n
    reach = float(stats.t.ppf(0.975, max(n - 1, 1))) * math.sqrt(variance / (n + 1))
    interval = _envelope(means, [max(delta - reach, -1.0), min(delta + reach, 1.0)])
    changed = differences[np.abs(differences) > 1e-12]
    if len(changed) < 2:
        return Change(delta, interval, 1.0)
    test = stats.permutation_test(
        (changed,),
        lambda values, axis: np.sum(values, axis=axis),
        permutation_type="samples",
        n_resamples=_SIGN_FLIPS,
        batch=2000,
        rng=np.random.default_rng(0),
    )
    return Change(delta, interval, float(test.pvalue))


def _resampled_sums(rows: Floats) -> Floats:
    """Column sums of resampled rows. Few rows are distinct, so each kind's count is drawn."""
    kinds, counts = np.unique(rows, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(rows), counts / len(rows), _RESAMPLES)
    return np.asarray(draws @ kinds, dtype=float)


def _envelope(resampled: Floats, floor: Interval) -> Interval:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return [min(float(low), floor[0]), max(float(high), floor[1])]


def holm(p_values: Sequence[float]) -> list[float]:
    return [float(p) for p in multipletests(p_values, method="holm")[1]] if p_values else []
