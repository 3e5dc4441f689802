"""When a model is so far behind the leader that running it further would waste money."""

import math
from collections.abc import Collection, Mapping
from functools import cache
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from metrics.stats.intervals import ALPHA
from metrics.stats.pairs import CaseScores, comparable_scores, surely_positive
from metrics.stats.units import Units

FIRST_LOOK = 50
_SMALLEST_FIRST_LOOK = 16
LOOKS_PER_DOUBLING = 4
# A drop this near the end would save too little to be worth a share of the error rate.
_LAST_LOOK_SHARE = 0.85
_SIMULATED_RACES = 20_000


class Drop(NamedTuple):
    model: str
    leader: str
    # Both means are on the cases that the two were compared on.
    score: float
    leader_score: float


def look_schedule(cases: int) -> tuple[int, ...]:
    """The numbers of cases after which the field is cut."""
    first = min(FIRST_LOOK, max(cases // 4, _SMALLEST_FIRST_LOOK))
    sizes = (round(first * 2 ** (look / LOOKS_PER_DOUBLING)) for look in count())
    return tuple(takewhile(lambda size: size <= cases * _LAST_LOOK_SHARE, sizes))


def round_sizes(cases: int) -> tuple[int, ...]:
    """The looks, and then the finish."""
    return (*look_schedule(cases), cases)


@cache
def boundary(looks: tuple[int, ...], contestants: int) -> float:
    """The lead, in standard errors, that equal models reach in 5% of races: any pair, any look.

    It is simulated because looks and pairs overlap so much that Bonferroni's bound is far too wide.
    """
    rng = np.random.default_rng(0)
    totals = np.zeros((contestants, _SIMULATED_RACES))
    widest = np.zeros(_SIMULATED_RACES)
    for size, added in zip(looks, np.diff(looks, prepend=0), strict=True):
        totals += rng.standard_normal(totals.shape) * math.sqrt(added)
        widest = np.maximum(widest, np.ptp(totals, axis=0) / math.sqrt(2 * size))
    return float(np.quantile(widest, 1 - ALPHA))


def out_of_the_race(
    field: Mapping[str, CaseScores],
    units: Units,
    seen: int,
    cases: int,
    share: float = 1.0,
    never_leading: Collection[str] = (),
) -> list[Drop]:
    """Who is beyond doubt below `share` of the leader's score, after `seen` of the `cases`."""
    looks = look_schedule(cases)
    if seen not in looks:
        return []
    critical_value = boundary(looks, len(field))
    totals = {model: units.totals(one.scores) for model, one in field.items()}
    candidates = [model for model in field if totals[model].n and model not in never_leading]
    if not candidates:
        return []
    leader = max(candidates, key=lambda model: totals[model].mean)
    drops = []
    for model in field:
        leading, trailing = comparable_scores(field[leader], field[model])
        if surely_positive(units.totals(share * leading - trailing), critical_value):
            means = (units.totals(trailing).mean, units.totals(leading).mean)
            drops.append(Drop(model, leader, *means))
    return drops
