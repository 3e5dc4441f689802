"""Basis `reported`: results scaled between fixed bounds."""

from collections.abc import Sequence

from tools.ratings.categories import CategoryRater
from tools.ratings.config import OVERALL, RatingsConfig
from tools.ratings.entries import Estimate, Observation
from tools.ratings.evidence import Filed, speaking
from tools.ratings.rows import ESTIMATED, INSUFFICIENT, Row, ranked


def reported_lists(
    results: Sequence[Filed[Observation]],
    estimates: Sequence[Filed[Estimate]],
    config: RatingsConfig,
) -> dict[str, list[Row]]:
    def scaled(result: Observation) -> float:
        return config.benchmarks[result.benchmark].scaled(result.value)

    rater = CategoryRater(config, speaking(results), scaled, _rating)
    estimated = speaking(estimates)
    lists: dict[str, list[Row]] = {name: [] for name in (OVERALL, *config.recipes.categories)}
    for model in config.models:
        for category, row in rater.rows(model).items():
            estimate = estimated[model].get(category)
            if estimate and row["label"] == INSUFFICIENT:
                row |= _as_estimated(estimate)
            lists[category].append(row)
    return {category: ranked(rows) for category, rows in lists.items()}


def _rating(score: float) -> int:
    return round(1000 + 10 * score)


def _as_estimated(filed: Filed[Estimate]) -> Row:
    return {
        "value": _rating(filed.entry.value),
        "score": filed.entry.value,
        "label": ESTIMATED,
        "estimate": {"id": filed.id} | filed.entry.to_json(),
    }
