"""How far raters agree beyond chance.

A table has a row for each item and a column for each rater, with NaN where one is silent.
"""

import numpy as np

from metrics.stats.intervals import Floats, Indexes, Interval, wilson


def cohen_kappa(first: Floats, second: Floats) -> Interval | None:
    """Each distinct value is a category. None when chance alone would give full agreement.

    The interval is Wilson's for the share that agree, with the share due to chance held fixed.
    """
    values, codes = np.unique(np.concatenate([first, second]), return_inverse=True)
    if len(values) < 2:
        return None
    mine, theirs = np.split(codes, 2)
    counts = [np.bincount(rater, minlength=len(values)) for rater in (mine, theirs)]
    by_chance = counts[0] @ counts[1] / len(mine) ** 2
    agreeing = wilson(float(np.mean(mine == theirs)), len(mine))
    kappa = Interval(*(float((share - by_chance) / (1 - by_chance)) for share in agreeing))
    return kappa.clipped(-1, 1)


def krippendorff_alpha(table: Floats) -> float | None:
    """With the interval metric, which on 0s and 1s is the nominal one. None without variation."""
    raters = np.sum(~np.isnan(table), axis=1)
    pairable, raters = table[raters > 1], raters[raters > 1]
    values = pairable[~np.isnan(pairable)]
    if len(np.unique(values)) < 2:
        return None
    within_items = np.sum(raters * np.nanvar(pairable, axis=1, ddof=1)) / len(values)
    return float(1 - within_items / np.var(values, ddof=1))


def mean_of_others(table: Floats, rater: int) -> tuple[Floats, Indexes]:
    """For each item, the other raters' mean (NaN if there are none) and how many they are."""
    others = np.delete(table, rater, axis=1)
    count = np.sum(~np.isnan(others), axis=1)
    return np.nansum(others, axis=1) / np.where(count, count, np.nan), count
