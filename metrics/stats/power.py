"""How small a gap a sample can show, and how many cases a smaller one would take."""

import math

from metrics.stats.intervals import NORMAL, Z95

POWER = 0.8


def detectable_difference(standard_error: float, critical_value: float = Z95) -> float:
    """The true gap that would be found four times in five."""
    return (critical_value + NORMAL.inv_cdf(POWER)) * standard_error


def cases_needed(cases: float, margin: float, wanted_margin: float) -> int:
    """A margin shrinks with the square root of the number of cases."""
    return math.ceil(round(cases * (margin / wanted_margin) ** 2, 6))
