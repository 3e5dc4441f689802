"""Price, speed and context size: a list for each, and no part in any rating."""

from collections.abc import Mapping, Sequence
from typing import Any

from tools.ratings.entries import Fact
from tools.ratings.evidence import Filed, speaking
from tools.ratings.rows import DECIMALS, Row

UNITS = {"price": "USD per million tokens", "speed": "tokens a second", "context": "tokens"}
# A search loop reads far more than it writes.
INPUT_SHARE = 0.75
_SPEED_CLASSES = ((200, "very fast"), (80, "fast"), (30, "moderate"), (0, "slow"))


def price_fields(input_price: float, output_price: float) -> dict[str, Any]:
    blended = INPUT_SHARE * input_price + (1 - INPUT_SHARE) * output_price
    return {
        "fact": "price",
        "value": round(blended, 9),
        "input_price": input_price,
        "output_price": output_price,
    }


def fact_lists(facts: Sequence[Filed[Fact]]) -> dict[str, list[Row]]:
    chosen = speaking(facts).values()
    return {name: _fact_list([each[name] for each in chosen if name in each]) for name in UNITS}


def pareto_points(rated: Sequence[Row], prices: Sequence[Row]) -> list[Row]:
    """Models with a rating and a price. None that costs no more outrates one on the frontier."""
    price_of: Mapping[str, float] = {row["model"]: row["value"] for row in prices}
    points = [
        {"model": row["model"], "rating": row["value"], "price": price_of[row["model"]]}
        for row in rated
        if row["value"] is not None and row["model"] in price_of
    ]
    for point in points:
        point["frontier"] = not any(
            other["price"] <= point["price"]
            and other["rating"] >= point["rating"]
            and (other["price"], other["rating"]) != (point["price"], point["rating"])
            for other in points
        )
    return sorted(points, key=lambda point: (point["price"], -point["rating"], point["model"]))


def _fact_list(facts: Sequence[Filed[Fact]]) -> list[Row]:
    """Best first. A percentile is the share of the list that is no better."""

    def merit(fact: Fact) -> float:
        return -fact.value if fact.fact == "price" else fact.value

    rows = []
    for filed in sorted(facts, key=lambda each: (-merit(each.entry), each.entry.model)):
        fact = filed.entry
        no_better = sum(merit(other.entry) <= merit(fact) for other in facts)
        row = {"id": filed.id} | fact.model_dump(mode="json", exclude={"replaces", "fact"})
        row["percentile"] = round(100 * no_better / len(facts), DECIMALS)
        if fact.fact == "speed":
            row["class"] = next(name for floor, name in _SPEED_CLASSES if fact.value >= floor)
        rows.append(row)
    return rows
