"""What repeated runs of the same cases show. Each array holds one entry per scored cell."""

from collections import Counter
from math import comb, fsum

import numpy as np

from metrics.stats.intervals import Floats, Indexes
from metrics.stats.units import averages


def pass_all(passes: Indexes, tries: Indexes) -> list[float]:
    """Entry k-1 is the chance that k runs of a case all pass, over cases tried k times or more.

    Here the arrays hold one entry per case.
    """
    outcomes = Counter(zip(passes.tolist(), tries.tolist(), strict=True))
    chances = []
    for k in range(1, int(tries.max(initial=0)) + 1):
        enough = {outcome: cases for outcome, cases in outcomes.items() if outcome[1] >= k}
        total = fsum(cases * comb(won, k) / comb(n, k) for (won, n), cases in enough.items())
        chances.append(total / sum(enough.values()))
    return chances


def run_means(scores: Floats, cases: Indexes, runs: Indexes) -> list[float]:
    """Each run's mean on the cases that every run scored, so that a gap can't pass for noise."""
    numbers, run_index = np.unique(runs, return_inverse=True)
    complete = np.bincount(cases)[cases] == len(numbers)
    if not complete.any():
        return []
    return [float(mean) for mean in averages(scores[complete], run_index[complete], len(numbers))]


def case_spreads(scores: Floats, cases: Indexes, size: int) -> Floats:
    """Each case's highest score less its lowest; NaN where it has none."""
    highest, lowest = np.full(size, np.nan), np.full(size, np.nan)
    np.fmax.at(highest, cases, scores)
    np.fmin.at(lowest, cases, scores)
    spreads: Floats = highest - lowest
    return spreads
