"""Any two models side by side: one piece per model, holding its pair with every other."""

from collections.abc import Iterator
from typing import Any

from tools.analysis.completeness import counted
from tools.site.charts import Axis
from tools.site.leaderboard import metrics_on
from tools.site.wording import figure, label, points, rank_range, slug, whole

Json = dict[str, Any]


def piece_path(model: str) -> str:
    return f"data/pairs/{slug(model)}.js"


def pieces(figures: Json) -> Iterator[tuple[str, object]]:
    rows = {row["model"]: row for row in figures["models"]}
    metrics = metrics_on(figures, "public")
    by_first: dict[str, list[Json]] = {}
    # A stored pair is second less first. The page leads with the first, so it wants the reverse.
    for pair in figures["pairs"]:
        one, other = rows[pair["first"]], rows[pair["second"]]
        gaps = [pair["overall"], *map(pair["metrics"].get, metrics)]
        for first, second, leads in ((other, one, gaps), (one, other, list(map(_reversed, gaps)))):
            by_first.setdefault(first["model"], []).append(_pair(first, second, leads, metrics))
    for model, pairs in by_first.items():
        yield piece_path(model), pairs


def _reversed(gap: Json | None) -> Json | None:
    return gap and gap | {"mean": -gap["mean"], "low": -gap["high"], "high": -gap["low"]}


def _pair(first: Json, second: Json, leads: list[Json | None], metrics: list[str]) -> Json:
    reach = max((abs(lead[end]) for lead in leads if lead for end in ("low", "high")), default=0)
    axis = Axis((-(reach or 1), reach or 1))
    scores = ([row["overall"], *map(row["metrics"].get, metrics)] for row in (first, second))
    differences = [
        {
            "label": label(name),
            "first": figure(ours),
            "second": figure(theirs),
            "difference": figure(lead, "signed_points"),
            "clear": _is_clear(lead),
            "bar": lead and {end: axis.at(lead[end]) for end in ("low", "mean", "high")},
        }
        for name, lead, ours, theirs in zip(["overall", *metrics], leads, *scores, strict=True)
    ]
    ours, theirs = _annotations(first), _annotations(second)
    return {
        "second": second["model"],
        "verdict": _verdict(first, second, leads[0]),
        "differences": differences,
        "annotations": [{"label": key, "first": ours[key], "second": theirs[key]} for key in ours],
    }


def _is_clear(lead: Json | None) -> bool:
    return lead is not None and (lead["low"] > 0 or lead["high"] < 0)


def _verdict(first: Json, second: Json, lead: Json | None) -> str:
    names = [row["model"] for row in (first, second)]
    if lead is None:
        return "No case was scored for both by the same judge, so they can't be compared."
    shared = counted(lead["n"], "shared case")
    if not _is_clear(lead):
        return (
            f"These {shared} don't separate {names[0]} from {names[1]}: the difference could be "
            f"anywhere from {figure(lead, 'signed_points')['interval']} points."
        )
    ahead, behind = names if lead["mean"] > 0 else names[::-1]
    low, high = sorted(abs(lead[end]) for end in ("low", "high"))
    caveat = " The leaderboard, which allows for every pair at once, keeps them in one tier."
    return (
        f"{ahead} leads {behind} by {points(abs(lead['mean']))} points ({points(low)} to "
        f"{points(high)}) on {shared}.{caveat if first['tier'] == second['tier'] else ''}"
    )


def _annotations(row: Json) -> dict[str, dict[str, str]]:
    return {
        "Tier": {"text": whole(row["tier"])},
        "Rank": {"text": rank_range(row["rank_range"])},
        "Pass rate": figure(row["pass_rate"], "percent"),
        "Cost per 1,000 queries": figure(row["cost_usd"], "per_1000"),
        "Median time to answer": figure(row["latency_ms"]["ttlt"], "duration"),
        "Cases scored": {"text": whole(row["n"])},
    }
