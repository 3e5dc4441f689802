"""What repeated runs of the same cases show. Each array holds one entry per scored cell."""

from collections.abc import Iterator

import numpy as np

from metrics.stats.intervals import Floats, Indexes
from metrics.stats.units import averages


def all_pass_chances(passes: Indexes, tries: Indexes) -> Iterator[Floats]:
    """For k from 1, each case's chance that k of its runs all pass: C(passes, k) / C(tries, k).

    Here the arrays hold one entry per case. A case tried fewer than k times has NaN.
    """
    chances = np.ones(len(tries))
    for drawn in range(int(tries.max(initial=0))):
        left = np.where(tries > drawn, tries - drawn, np.nan)
        chances = chances * np.maximum(passes - drawn, 0) / left
        yield chances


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
