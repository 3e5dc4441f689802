"""Where two judges' verdicts on the same traces differ, by case and by channel."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from harness.errors import BenchError, did_you_mean
from harness.store.experiment import Experiment
from judge.panel import CODE
from metrics.registry import all_metrics
from metrics.stats.intervals import rounded

REPLY = "reply"

_VERDICTS = """
    SELECT * FROM newest_verdicts WHERE judge IN (?, ?) AND score IS NOT NULL
    ORDER BY model, case_name, run"""


def dispute_report(experiment: Experiment, judges: Sequence[str]) -> dict[str, Any]:
    """Differences come with changed passes first, then by size."""
    _check_judges(experiment, judges)
    differences = []
    scores: dict[str, list[tuple[float, float]]] = {}
    across_versions = 0
    for first, second in _pairs(experiment, judges):
        scores.setdefault(first["model"], []).append((first["score"], second["score"]))
        across_versions += first["metric_version"] != second["metric_version"]
        if first["passed"] != second["passed"] or _differ(first["score"], second["score"]):
            differences.append(_difference(first, second))
    differences.sort(key=lambda each: (not each["pass_differs"], -abs(each["gap"])))
    differing = Counter(each["model"] for each in differences)
    return {
        "judges": list(judges),
        "compared": sum(map(len, scores.values())),
        "differing": len(differences),
        "passes_differing": sum(each["pass_differs"] for each in differences),
        "across_metric_versions": across_versions,
        "by_metric": dict(Counter(each["metric"] for each in differences)),
        "by_channel": dict(Counter(name for each in differences for name in each["channels"])),
        "models": [
            {
                "model": model,
                "compared": len(pairs),
                "differing": differing[model],
                "means": [rounded(fmean(side)) for side in zip(*pairs, strict=True)],
            }
            for model, pairs in scores.items()
        ],
        "differences": differences,
    }


def _check_judges(experiment: Experiment, judges: Sequence[str]) -> None:
    found = experiment.rows("SELECT DISTINCT judge FROM verdicts WHERE judge != ?", [CODE])
    known = sorted(row[0] for row in found)
    listed = f"Its verdicts are by: {', '.join(known) or 'nobody'}."
    if len(judges) != 2:
        raise BenchError(f"--diff takes two different judges of '{experiment.name}'. {listed}")
    for judge in judges:
        if judge not in known:
            raise BenchError(
                f"'{experiment.name}' has no verdict by '{judge}'.{did_you_mean(judge, known)} "
                f"{listed} Add a judge with `bench judge {experiment.name} --judges NAME`."
            )


def _pairs(experiment: Experiment, judges: Sequence[str]) -> Iterator[tuple[Any, Any]]:
    rows = experiment.rows(_VERDICTS, judges)
    for _, of_cell in groupby(rows, key=lambda row: row["completion_uid"]):
        by_judge = {row["judge"]: row for row in of_cell}
        if len(by_judge) == 2:
            yield by_judge[judges[0]], by_judge[judges[1]]


def _difference(first: Any, second: Any) -> dict[str, Any]:
    sides = [_side(first), _side(second)]
    ours, theirs = (side["axes"] for side in sides)
    axes = [axis for axis in ours | theirs if _differ(ours.get(axis), theirs.get(axis))]
    metric = all_metrics().get(first["metric"])
    channels = {metric.channels.get(axis, REPLY) if metric else REPLY for axis in axes}
    return {
        "model": first["model"],
        "case": first["case_name"],
        "run": first["run"],
        "metric": first["metric"],
        "gap": rounded(second["score"] - first["score"]),
        "pass_differs": first["passed"] != second["passed"],
        "axes": axes,
        "channels": sorted(channels or {REPLY}),
        "verdicts": sides,
    }


def _side(row: Any) -> dict[str, Any]:
    return {
        "judge": row["judge"],
        "score": rounded(row["score"]),
        "passed": bool(row["passed"]),
        "axes": json.loads(row["axes"] or "{}"),
        "facts": json.loads(row["facts"] or "null"),
        "reasoning": row["reasoning"],
        "workings": json.loads(row["workings"] or "[]"),
    }


def _differ(first: float | None, second: float | None) -> bool:
    if first is None or second is None:
        return first is not second
    return not math.isclose(first, second, abs_tol=1e-6)
