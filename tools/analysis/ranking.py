"""Models in order, with their tiers and the smallest gap that the experiment could show."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import median
from typing import Any

from metrics.stats.intervals import Z95, Interval, rounded
from metrics.stats.pairs import AllPairs, Difference, compare_all
from metrics.stats.power import POWER, cases_needed, detectable_difference
from tools.analysis.scores import ScoreTable

_FINER_DIFFERENCES = (0.10, 0.05, 0.03, 0.02, 0.01, 0.005)


def best_first(table: ScoreTable, models: Iterable[str]) -> list[str]:
    """The models that have a public score. Names break ties."""
    public = table.cases.public
    units = table.cases.units.select(public)
    totals = {model: units.totals(table.models[model].case_scores[public]) for model in models}
    scored = (model for model, total in totals.items() if total.n)
    return sorted(scored, key=lambda model: (-totals[model].level, model))


def compare_models(table: ScoreTable, models: Sequence[str]) -> AllPairs:
    return compare_all([table.case_scores(model) for model in models], table.cases.units)


def incomparable(models: Sequence[str], pairs: AllPairs) -> list[str]:
    return [
        f"{models[first]} and {models[second]}"
        for first, second in combinations(range(len(models)), 2)
        if (first, second) not in pairs.differences
    ]


def describe_power(
    pairs: AllPairs, overall: Sequence[tuple[Interval, int]]
) -> dict[str, Any] | None:
    """For typical neighbours in the ranking. `overall` is each model's interval and case count."""
    neighbours = [found for (one, other), found in pairs.differences.items() if other == one + 1]
    measured = [(_error(found), found.n) for found in neighbours if _error(found)]
    # With no pair to learn from, suppose a rival that is as noisy as the model and unrelated to it.
    measured = measured or [(own.width / Z95 / math.sqrt(2), n) for own, n in overall]
    if not measured:
        return None
    cases = median(n for _, n in measured)
    error = median(error * math.sqrt(n) for error, n in measured) / math.sqrt(cases)
    smallest = detectable_difference(error)
    finer = [wanted for wanted in _FINER_DIFFERENCES if wanted < smallest][:3]
    return {
        "power": POWER,
        "cases": round(cases),
        "smallest_difference": rounded(min(smallest, 1)),
        "smallest_tier_gap": rounded(min(detectable_difference(error, pairs.critical_value), 1)),
        "cases_needed": [
            {"difference": wanted, "cases": cases_needed(cases, smallest, wanted)}
            for wanted in finer
        ],
    }


def detectable_by(difference: Difference) -> float | None:
    error = _error(difference)
    return rounded(min(detectable_difference(error), 1)) if error else None


def _error(difference: Difference) -> float:
    """The standard error that the interval implies, small-sample stretch included."""
    return difference.plain.width / 2 / Z95 if difference.standard_error else 0.0


def pairwise(table: ScoreTable, models: Sequence[str]) -> list[dict[str, Any]]:
    """Each pair's plain interval for second less first, overall and by public metric."""
    scores = {metric: table.cases.metric == metric for metric in table.metrics()}
    by_metric = {
        metric: compare_all(
            [table.case_scores(model, cases) for model in models], table.cases.units
        )
        for metric, cases in scores.items()
    }
    overall = compare_models(table, models)
    return [
        {
            "first": models[pair[0]],
            "second": models[pair[1]],
            "overall": difference_json(overall.differences.get(pair)),
            "metrics": {
                metric: difference_json(found.differences[pair])
                for metric, found in by_metric.items()
                if pair in found.differences
            },
        }
        for pair in combinations(range(len(models)), 2)
    ]


def difference_json(difference: Difference | None) -> dict[str, Any] | None:
    return None if difference is None else difference.plain.to_json() | {"n": difference.n}
