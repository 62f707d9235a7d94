import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import mcnemar

from judge.reporting.statistics import holm, paired_change, rate_interval, wilson


def pairs(both, gained, lost, neither):
    before = [1] * both + [0] * gained + [1] * lost + [0] * neither
    return before, [1] * (both + gained) + [0] * (lost + neither)


def test_wilson_and_holm():
    assert wilson(81, 263) == pytest.approx([0.2553, 0.3662], abs=1e-4)
    assert wilson(0, 20) == pytest.approx([0, 0.1611], abs=1e-4)
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])


@pytest.mark.parametrize(
    ("table", "interval"),
    [
        ((36, 12, 2, 0), [0.0569, 0.3404]),
        ((20, 12, 2, 16), [0.0562, 0.3292]),
        ((54, 0, 0, 0), [-0.0664, 0.0664]),
    ],
)
def test_newcombes_published_intervals(table, interval):
    assert paired_change(*pairs(*table), clustered=False).interval == pytest.approx(
        interval, abs=1e-4
    )


@given(st.tuples(*[st.integers(0, 30)] * 4).filter(any))
def test_a_binary_change(table):
    delta, (low, high), p_value = paired_change(*pairs(*table), clustered=False)
    assert -1 <= low <= delta <= high <= 1
    assert p_value == pytest.approx(mcnemar(np.reshape(table, (2, 2)), exact=True).pvalue)


def test_copies_of_one_sample_add_no_certainty():
    before, after = pairs(10, 7, 1, 22)
    one, many = (paired_change(before, after, clustered) for clustered in (False, True))
    assert many.p_value == pytest.approx(one.p_value)
    low, high = rate_interval([10 * hit for hit in after], [10] * 40)
    assert high - low > 0.95 * np.ptp(wilson(17, 40))
    assert rate_interval([0] * 40, [10] * 40) == wilson(0, 40)


@pytest.mark.parametrize("samples", [1, 4])
def test_intervals_cover(samples):
    rng = np.random.default_rng(samples)
    rate_hits = change_hits = 0
    for _ in range(200):
        chance = rng.beta(0.4, 1.6, 12 if samples > 1 else 40)  # Mean 0.2, and 0.36 after.
        before, after = (rng.binomial(samples, p) for p in (chance, 0.2 + 0.8 * chance))
        low, high = rate_interval(before, [samples] * len(before))
        rate_hits += low <= 0.2 <= high
        low, high = paired_change(before / samples, after / samples, samples > 1).interval
        change_hits += low <= 0.16 <= high
    assert min(rate_hits, change_hits) >= 182
