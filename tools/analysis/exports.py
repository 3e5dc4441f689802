"""A summary as one flat table, for a spreadsheet."""

from collections.abc import Iterator, Mapping
from typing import Any

from harness.tables import csv_text

Row = Mapping[str, Any]
_BREAKDOWNS = {
    "metrics": "metric",
    "held_out": "held_out",
    "guardrails": "guardrails",
    "difficulty": "difficulty",
    "languages": "language",
}
# Only a board has `dataset_version` and `promoted`.
_COORDINATES = (
    "experiment",
    "dataset",
    "dataset_version",
    "metrics_version",
    "agent_version",
    "promoted",
)


def summary_csv(summary: Row) -> str:
    """One row per model. Each row names what it is a figure of, so that it can be pasted alone."""
    shared = {key: summary[key] for key in _COORDINATES if key in summary} | {
        "judges": ", ".join(summary["judges"]),
        "calibrated": summary["calibration"] is not None,
    }
    fixed = [dict(_fixed_columns(row)) | shared for row in summary["models"]]
    varying = [dict(_breakdown_columns(row)) for row in summary["models"]]
    rows = [extra | usual for usual, extra in zip(fixed, varying, strict=True)]
    columns = list(dict.fromkeys(column for row in (*fixed, *varying) for column in row))
    return csv_text(columns, ([row.get(column) for column in columns] for row in rows))


def _fixed_columns(row: Row) -> Iterator[tuple[str, Any]]:
    yield from ((key, row[key]) for key in ("model", "baseline", "tier"))
    yield from zip(("rank_best", "rank_worst"), row["rank_range"] or (None, None), strict=True)
    yield from ((key, row[key]) for key in ("n", "excluded", "unscored", "underpowered"))
    for key in ("overall", "pass_rate", "success_rate", "no_search_rate", "cost_usd"):
        yield from _figure(key, row[key])
    for timing, figure in row["latency_ms"].items():
        yield from _figure(f"{timing}_ms", figure, "median", "p95")
    yield "endpoint", row["endpoint"]
    yield from ((f"runs_{key}", row["runs"][key]) for key in ("count", "sd", "flip_rate"))


def _breakdown_columns(row: Row) -> Iterator[tuple[str, Any]]:
    for key, prefix in _BREAKDOWNS.items():
        for label, figure in row[key].items():
            yield from _figure(f"{prefix}.{label}", figure, "mean", "n")
    yield from ((f"errors.{kind}", count) for kind, count in row["errors"].items())
    yield from ((f"pass_all.{k}", rate) for k, rate in enumerate(row["runs"]["pass_all"], 1))


def _figure(
    name: str, figure: Row | None, centre: str = "mean", *extras: str
) -> Iterator[tuple[str, Any]]:
    yield name, figure and figure[centre]
    for key in ("low", "high", *extras):
        yield f"{name}_{key}", figure and figure[key]
