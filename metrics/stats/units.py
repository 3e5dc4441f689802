"""The independent units of a sample: a group of related cases, or a case that has no group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics.stats.intervals import Floats, Indexes, Mask

# Values are summed as whole billionths. Such sums are exact in a double, so neither row order nor
# a machine's matrix library can move a figure.
SCALE = 1e9
# Fewer units than this say nothing dependable about their own spread.
FEWEST_UNITS = 5


@dataclass(frozen=True)
class Totals:
    """One series, added up by unit. Sums are in billionths."""

    sums: Floats
    counts: Floats

    @cached_property
    def n(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def mean(self) -> float:
        return float(self.sums.sum() / self.n / SCALE)

    @cached_property
    def level(self) -> float:
        """The mean for ranking. Averaged repeats leave dust in its last digit that breaks ties."""
        return round(self.mean, 8)

    @cached_property
    def effective_units(self) -> float:
        """Kish's count: the number of equal units that these unequal ones are worth."""
        return float(self.n**2 / np.square(self.counts).sum())

    @cached_property
    def standard_error(self) -> float:
        """Of the mean, with units independent and the values within one free to agree."""
        residuals = self.sums / SCALE - self.mean * self.counts
        return math.sqrt(np.square(residuals).sum()) / self.n

    @cached_property
    def sample_error(self) -> float:
        """The same with Bessel's correction: s/√n when each unit is one case."""
        size = self.effective_units
        return self.standard_error * math.sqrt(size / (size - 1)) if size > 1 else 0.0

    @cached_property
    def units(self) -> int:
        return int(np.count_nonzero(self.counts))

    @cached_property
    def varies(self) -> bool:
        return self.standard_error > 1 / SCALE

    @cached_property
    def shows_spread(self) -> bool:
        return self.varies and self.units >= FEWEST_UNITS


@dataclass(frozen=True)
class Units:
    names: tuple[str, ...]
    # For each value of a series, the position of its unit in `names`.
    index: Indexes

    @classmethod
    def of(cls, cases: Sequence[str], groups: Sequence[str | None] | None = None) -> "Units":
        """A group goes by the name of its first case, so that renaming it changes nothing."""
        members = list(zip(cases, groups or [None] * len(cases), strict=True))
        first: dict[str, str] = {}
        for case, group in members:
            if group:
                first[group] = min(case, first.get(group, case))
        labels = [first[group] if group else case for case, group in members]
        positions = {name: position for position, name in enumerate(sorted(set(labels)))}
        return cls(tuple(positions), np.array([positions[name] for name in labels], dtype=np.intp))

    def select(self, which: Indexes | Mask) -> "Units":
        return Units(self.names, self.index[which])

    def totals(self, values: Floats) -> Totals:
        return add_up(values, self.index, len(self.names))


def add_up(values: Floats, index: Indexes, size: int) -> Totals:
    known = ~np.isnan(values)
    sums = np.bincount(index[known], np.rint(values[known] * SCALE), minlength=size)
    counts = np.bincount(index[known], minlength=size)
    return Totals(sums.astype(np.float64), counts.astype(np.float64))


def averages(values: Floats, index: Indexes, size: int) -> Floats:
    """The mean of the known values at each index, or NaN where there are none."""
    totals = add_up(values, index, size)
    return ratio(totals.sums, totals.counts)


def ratio(sums: Floats, counts: Floats) -> Floats:
    means: Floats = np.divide(sums, counts * SCALE, np.full(sums.shape, np.nan), where=counts > 0)
    return means
