"""Intervals for rates and medians, which need no resampling."""

import math
from typing import NamedTuple

import numpy as np

from metrics.stats.intervals import Z95, Floats, Interval, student, wilson
from metrics.stats.units import Totals, Units


class Median(NamedTuple):
    median: float
    low: float
    high: float
    p95: float


def rate_interval(shares: Floats, units: Units, trials: int) -> Interval | None:
    """Wilson's interval for the mean of per-case `shares`, which come from `trials` outcomes.

    With one outcome per case and no groups, this is the textbook interval.
    """
    totals = units.totals(shares)
    return wilson(totals.mean, _effective_trials(totals, trials)) if totals.n else None


def median_interval(values: Floats, units: Units) -> Median | None:
    """The order statistics that a bootstrap of the median would land on (Woodruff's method)."""
    known = ~np.isnan(values)
    ordered = np.sort(values[known])
    if not len(ordered):
        return None
    median = float(np.median(ordered))
    below = units.select(known).totals((values[known] <= median).astype(np.float64))
    reach = Z95 / 2 / math.sqrt(_effective_trials(below, len(ordered)))
    tail = max(round((0.5 - reach) * len(ordered)) - 1, 0)
    low, high = float(ordered[tail]), float(ordered[-1 - tail])
    return Median(median, low, high, float(np.quantile(ordered, 0.95)))


def _effective_trials(totals: Totals, trials: int) -> float:
    """How many independent outcomes would pin the rate as tightly (Korn and Graubard)."""
    if not totals.shows_spread:
        return totals.effective_units
    matching = totals.mean * (1 - totals.mean) / totals.standard_error**2
    few_units = (student(Z95, trials) / student(Z95, totals.effective_units)) ** 2
    return max(min(matching * few_units, trials), totals.effective_units)
