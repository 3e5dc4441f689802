"""The shape of a rated list, which all three bases share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import fsum
from typing import Any

from tools.ratings.config import Family, RatingsConfig
from tools.ratings.entries import Observation
from tools.ratings.evidence import Filed

Row = dict[str, Any]
INSUFFICIENT = "insufficient data"
NOT_APPLICABLE = "not applicable"
ESTIMATED = "Estimated"
DECIMALS = 6


def result_input(filed: Filed[Observation], weight: float, score: float, **extra: Any) -> Row:
    """One result as an input. `score` is its percentile, scaled value or unit score."""
    stated = filed.entry.model_dump(mode="json", exclude={"model", "replaces", "audited"})
    marks = {"id": filed.id, "unaudited": filed.entry.unaudited}
    return marks | stated | extra | {"weight": weight, "score": score}


def weighted_mean(inputs: Sequence[Row]) -> float:
    """The mean of the inputs' scores. Each input learns its contribution to it."""
    total = total_weight(inputs)
    for each in inputs:
        each["contribution"] = round(each["weight"] * each["score"] / total, DECIMALS)
    return fsum(each["weight"] * each["score"] for each in inputs) / total


def total_weight(inputs: Iterable[Row]) -> float:
    return fsum(each["weight"] for each in inputs)


def model_row(
    model: str,
    config: RatingsConfig,
    value: float | None,
    coverage: float,
    inputs: Sequence[Row],
    label: str | None = None,
) -> Row:
    return {
        "model": model,
        "value": None if value is None else round(value, DECIMALS),
        "rank": None,
        "coverage": round(coverage, DECIMALS),
        "inputs": list(inputs),
        "status": config.models[model].status,
        "label": label or (INSUFFICIENT if value is None else None),
    }


def ranked(rows: Iterable[Row], takes_rank: Callable[[Row], bool] = lambda _: True) -> list[Row]:
    """Best first, and the unrated last. Equal values share a rank."""
    ordered = sorted(
        rows, key=lambda row: (row["value"] is None, -(row["value"] or 0), row["model"])
    )
    contenders = [row for row in ordered if row["value"] is not None and takes_rank(row)]
    first_place: dict[float, int] = {}
    for place, row in enumerate(contenders, start=1):
        row["rank"] = first_place.setdefault(row["value"], place)
    return ordered


def families_for(model: str, category: str, config: RatingsConfig) -> dict[str, Family]:
    """The category's families whose task the model can do."""
    cannot = config.models[model].not_applicable
    families = {} if category in cannot else config.recipes.categories[category].families
    return {name: family for name, family in families.items() if name not in cannot}


def family_result(
    family: Family, results: Mapping[str, Filed[Observation]]
) -> Filed[Observation] | None:
    """The most trusted, and among equals the one that the family prefers. Never by score."""
    found = [results[benchmark] for benchmark in family.benchmarks if benchmark in results]
    return min(found, key=lambda filed: filed.entry.trust, default=None)
