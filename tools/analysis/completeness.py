"""What a summary is missing, counted and put into words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from harness.store.experiment import Experiment
from runner.plan import Matrix
from tools.analysis.scores import Cells, ScoreTable

_NAMED_IN_A_WARNING = 4
_GAPS = {
    "missing": "Not run, though other cells of these cases were: {}.",
    "unjudged": "Not judged yet: {}. Run `bench judge`.",
    "undecided": "No usable verdict: {}. `bench trace` shows why.",
    "excluded": "Left out after an outage or a content filter: {}. `bench run` retries outages.",
}


def count_cases(table: ScoreTable, cells: Cells) -> dict[str, Any]:
    """Every public case is scored, excluded or unscored. Errors count cells, of any track."""
    scored = cells.count_per_case(cells.scored) > 0
    excluded = (cells.count_per_case(cells.excluded) > 0) & (
        cells.count_per_case(~cells.excluded) == 0
    )
    public = table.cases.public
    return {
        "n": int(np.sum(public & scored)),
        "excluded": int(np.sum(public & excluded & ~scored)),
        "unscored": int(np.sum(public & ~excluded & ~scored)),
        "errors": dict(sorted(Counter(cells.error[cells.error != ""]).items())),
    }


def count_cells(cells: Cells, matrix: Matrix | None) -> dict[str, int]:
    runs = max(matrix.runs if matrix else 1, len(np.unique(cells.run)))
    waiting = ~cells.scored & ~cells.excluded
    return {
        "scored": int(cells.scored.sum()),
        "excluded": int(np.sum(cells.excluded & ~cells.scored)),
        "unjudged": int(np.sum(waiting & ~cells.judged)),
        "undecided": int(np.sum(waiting & cells.judged)),
        "missing": cells.case_count * runs - len(cells.case),
    }


def warnings(
    experiment: Experiment, table: ScoreTable, rows: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    yield from _unfinished(experiment, table)
    for gap, sentence in _GAPS.items():
        counts = [(row["model"], row["cells"][gap]) for row in rows if row["cells"][gap]]
        if counts:
            yield sentence.format(
                listed([f"{model} ({counted(n, 'cell')})" for model, n in counts])
            )
    yield from mixed_versions(table)
    for row in rows:
        if len(row["resolved_models"]) > 1:
            served = listed(row["resolved_models"])
            yield f"{row['model']} was served by more than one model: {served}."
    if experiment.events("drift_allowed"):
        yield "The catalog had drifted from the dataset, and the run went on with --allow-drift."


def mixed_versions(table: ScoreTable) -> Iterator[str]:
    for metric, versions in table.metric_versions.items():
        if len(versions) > 1:
            yield (
                f"The {metric} scores mix versions {listed(versions)}. "
                "Run `bench judge` to bring them to one."
            )


def listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_IN_A_WARNING
    return ", ".join(names[:_NAMED_IN_A_WARNING]) + (f" and {more} more" if more > 0 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _unfinished(experiment: Experiment, table: ScoreTable) -> Iterator[str]:
    matrix = Matrix.of(experiment)
    if matrix is None:
        return
    if matrix.shard:
        yield f"This is shard {matrix.shard} only. Join the shards with `bench merge`."
        return
    in_dataset = experiment.value("SELECT count(*) FROM cases")
    wanted = min(matrix.limit or in_dataset, in_dataset)
    if len(table.cases) < wanted:
        yield f"Only {len(table.cases):,} of {wanted:,} cases were run. `bench run` does the rest."
