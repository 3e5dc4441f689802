"""Paired differences between models: one pair at a time, and all pairs at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from metrics.stats.bootstrap import RESAMPLES, percentile_interval, resample_totals
from metrics.stats.intervals import ALPHA, NORMAL, Z95, Floats, Indexes, Interval, student
from metrics.stats.units import SCALE, Totals, Units, ratio


@dataclass(frozen=True)
class CaseScores:
    """One model's score on each case and, under a panel, each judge's.

    `by_judge` names the whole panel, with NaN where a judge didn't grade. Scores from two panels
    with no member in common are compared as they are.
    """

    scores: Floats
    by_judge: Mapping[str, Floats] = field(default_factory=dict)

    def select(self, cases: Indexes) -> "CaseScores":
        by_judge = {judge: scores[cases] for judge, scores in self.by_judge.items()}
        return CaseScores(self.scores[cases], by_judge)


@dataclass(frozen=True)
class Difference:
    """The second model's score less the first's, on the `n` cases that can be compared."""

    n: int
    effective_units: float
    # None when the differences are too few or too alike to show one.
    standard_error: float | None
    plain: Interval
    # Holds together with every other pair that was compared in the same call.
    simultaneous: Interval


@dataclass(frozen=True)
class AllPairs:
    # Keyed by positions (first, second), first < second. A pair with nothing shared is absent.
    differences: dict[tuple[int, int], Difference]
    # How many standard errors make a gap real when every pair is looked at.
    critical_value: float


def comparable_scores(first: CaseScores, second: CaseScores) -> tuple[Floats, Floats]:
    """Both models' scores where they can be compared, from judges that graded both; else NaN."""
    judges = sorted(first.by_judge.keys() & second.by_judge.keys())
    if not judges:
        unknown = (first.scores + second.scores) * 0
        return first.scores + unknown, second.scores + unknown
    ours = np.array([first.by_judge[judge] for judge in judges])
    theirs = np.array([second.by_judge[judge] for judge in judges])
    shared = ~np.isnan(ours + theirs)
    graders = np.where(shared.any(axis=0), shared.sum(axis=0), np.nan)
    return ours.sum(axis=0, where=shared) / graders, theirs.sum(axis=0, where=shared) / graders


def case_differences(first: CaseScores, second: CaseScores) -> Floats:
    """In whole billionths, so that the differences add up to exactly the gap between the sums."""
    ours, theirs = comparable_scores(first, second)
    differences: Floats = (np.rint(theirs * SCALE) - np.rint(ours * SCALE)) / SCALE
    return differences


def paired_difference(differences: Floats, units: Units, z: float = Z95) -> Difference | None:
    totals = units.totals(differences)
    if not totals.n:
        return None
    return _difference(totals, ratio(*resample_totals([totals], units))[0], z)


def compare_all(models: Sequence[CaseScores], units: Units) -> AllPairs:
    """Every pair's difference. The simultaneous intervals come from the max-t bootstrap."""
    differences = {}
    largest_t = np.zeros(RESAMPLES)
    for pair, totals, means in _resampled_pairs(models, units):
        difference = differences[pair] = _difference(totals, means, Z95)
        if difference.standard_error:
            largest_t = np.fmax(largest_t, np.abs(means - totals.mean) / difference.standard_error)
    critical = max(float(np.quantile(largest_t, 1 - ALPHA)), Z95)
    if len(differences) > 1:
        differences = {pair: _widened(found, critical) for pair, found in differences.items()}
        return AllPairs(differences, critical)
    return AllPairs(differences, Z95)


def surely_positive(gap: Totals, z: float = Z95) -> bool:
    """A t-test on per-case gaps, for decisions that are taken too often to resample."""
    if not gap.n:
        return False
    if not gap.shows_spread:
        return _interval_without_spread(gap.mean, gap.effective_units, z).low > 0
    return gap.mean > student(z, gap.effective_units) * gap.sample_error


def _resampled_pairs(
    models: Sequence[CaseScores], units: Units
) -> Iterator[tuple[tuple[int, int], Totals, Floats]]:
    """Sums are linear, so a pair's resamples are its two models' plus a correction.

    The correction is zero except where a score is missing or the judges differ. That makes all
    pairs cost little more than the models themselves.
    """
    if len(models) < 2:
        return
    own = [units.totals(model.scores) for model in models]
    sums, counts = resample_totals(own, units)
    for first in range(len(models) - 1):
        pairs = {
            other: units.totals(case_differences(models[first], models[other]))
            for other in range(first + 1, len(models))
        }
        corrections = {
            other: Totals(
                pair.sums - own[other].sums + own[first].sums, pair.counts - own[first].counts
            )
            for other, pair in pairs.items()
        }
        extras = _resampled_corrections(corrections, units)
        for other, pair in pairs.items():
            if pair.n:
                extra_sums, extra_counts = extras.get(other, (0, 0))
                gaps = sums[other] - sums[first] + extra_sums
                yield (first, other), pair, ratio(gaps, counts[first] + extra_counts)


def _resampled_corrections(
    corrections: Mapping[int, Totals], units: Units
) -> dict[int, tuple[Floats, Floats]]:
    """The resampled sums and counts of those that are not zero."""
    needed = {key: one for key, one in corrections.items() if one.sums.any() or one.counts.any()}
    if not needed:
        return {}
    sums, counts = resample_totals(list(needed.values()), units)
    return {key: (sums[row], counts[row]) for row, key in enumerate(needed)}


def _difference(totals: Totals, means: Floats, z: float) -> Difference:
    if totals.shows_spread:
        error = float(np.std(means[~np.isnan(means)]))
        interval = percentile_interval(totals, means, z).clipped(-1, 1)
    else:
        error, interval = None, _interval_without_spread(totals.mean, totals.effective_units, z)
    return Difference(totals.n, totals.effective_units, error, interval, interval)


def _interval_without_spread(mean: float, sample_size: float, z: float) -> Interval:
    """Allow for the share of cases, as unlike these as can be, that a sample this size can miss."""
    unseen = 1 - NORMAL.cdf(-z) ** (1 / sample_size)
    return Interval(mean, mean - unseen * (1 + mean), mean + unseen * (1 - mean))


def _widened(difference: Difference, critical: float) -> Difference:
    mean, low, high = difference.plain
    if difference.standard_error is None:
        wide = _interval_without_spread(mean, difference.effective_units, critical)
    else:
        half = student(critical, difference.effective_units) * difference.standard_error
        wide = Interval(mean, min(low, mean - half), max(high, mean + half)).clipped(-1, 1)
    return replace(difference, simultaneous=wide)
