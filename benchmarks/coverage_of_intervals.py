"""How often the 95% intervals hold the truth, in seeded simulated studies.

Each question has its own chance of fulfillment, drawn so that samples of one question agree
strongly. The technique turns a share `effect` of the remaining chance into fulfillment.
"""

from itertools import product

import numpy as np

from judge.reporting.statistics import paired_change, rate_interval

STUDIES = 1000


def simulate(questions, samples, rate, effect):
    rng = np.random.default_rng(0)
    covered = np.zeros(3)
    for _ in range(STUDIES):
        chance = rng.beta(rate, 1 - rate, questions)
        before = rng.binomial(samples, chance)
        after = rng.binomial(samples, chance + effect * (1 - chance))
        low, high = rate_interval(before, [samples] * questions)
        change = paired_change(before / samples, after / samples, clustered=samples > 1)
        truth = effect * (1 - rate)
        holds = change.interval[0] <= truth <= change.interval[1]
        covered += [low <= rate <= high, holds, change.p_value < 0.05]
    return covered / STUDIES


if __name__ == "__main__":
    print("| questions | samples | rate | rate covered | change covered | false alarms |")
    print("|---|---|---|---|---|---|")
    for questions, samples, rate in product((44, 440), (1, 5), (0.05, 0.4)):
        rate_covered, change_covered, _ = simulate(questions, samples, rate, effect=0.15)
        false_alarms = simulate(questions, samples, rate, effect=0.0)[2]
        figures = " | ".join(f"{x:.1%}" for x in (rate_covered, change_covered, false_alarms))
        print(f"| {questions} | {samples} | {rate:.0%} | {figures} |", flush=True)
