"""The cost page's chart points, and its words for why a model doesn't qualify."""

from typing import Any

from tools.decisions.market import OUT_OF, OVERALL
from tools.decisions.steps import STEPS
from tools.site.charts import Point

Json = dict[str, Any]

OBJECTIONS = {
    "baseline": "a baseline",
    "too_few_cases": "too few cases",
    "below_bar": "below the bar",
    "low_band": "too uncertain",
    "undecided": "the bar is undecided",
}


def steps() -> list[tuple[str, float]]:
    """In the slider's order, which runs from the cheapest to the best."""
    return list(reversed(STEPS.items()))


def usual_pick(figures: Json) -> Json:
    """What the page shows before any choice is made."""
    by_step = figures["picks"]["sync"]
    usual: Json = by_step[next(iter(by_step.values()))["default_step"]]
    return usual


def recommendation(figures: Json) -> Json | None:
    """The usual pick for the front page, when cost had a part in it."""
    pick = usual_pick(figures) if figures["picks"] else None
    if pick is None or not any(point.cost for point in points(figures, "sync", OVERALL)):
        return None
    # A qualifier of unknown cost might be cheaper, which takes the cost page to explain.
    priced = {point.name for point in points(figures, "sync", OVERALL)}
    plain = pick["recommended"] in priced and not pick["unpriced_qualifiers"]
    return {"model": pick["recommended"] if plain else None, "share": STEPS[pick["step"]]}


def points(figures: Json, mode: str, task: str) -> list[Point]:
    """Every contender with a known cost. Scores and costs are the same at every step."""
    found = next(iter(figures["picks"][mode].values()))["tasks"][task]
    frontier = {entry["model"] for entry in found["frontier"]}
    rows = {row["model"]: row for row in figures["models"]}
    return [
        Point(
            entry["model"],
            entry["cost_per_1000"],
            entry["score"],
            *_ends(rows[entry["model"]], task, entry["adjustment"]),
            efficient=entry["model"] in frontier,
        )
        for entry in (*found["qualifiers"], *found["others"])
        if entry["cost_per_1000"] is not None and entry.get("why") != "baseline"
    ]


def has_adjustments(figures: Json) -> bool:
    tasks = usual_pick(figures)["tasks"].values()
    return any(
        entry["adjustment"] for task in tasks for entry in task["qualifiers"] + task["others"]
    )


def listed_rates(rates: Json | None) -> list[float | None]:
    """Input, cached input and output. A price list holds the cached rate as a discount."""
    if rates is None:
        return [None] * 3
    cached = rates["input_tokens"] + rates["cached_input_tokens"]
    return [rates["input_tokens"], round(cached, 9), rates["output_tokens"]]


def _ends(row: Json, task: str, adjustment: float) -> tuple[float, float]:
    # A metric that is itself called "overall" is the task "overall metric".
    by_task = {f"{OVERALL} metric": row["metrics"].get(OVERALL), **row["metrics"]}
    interval = row["overall"] if task == OVERALL else by_task[task]
    return OUT_OF * interval["low"] + adjustment, OUT_OF * interval["high"] + adjustment
