"""What a summary is missing, counted and put into words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from harness.errors import some
from harness.store.experiment import Experiment
from runner.plan import Matrix
from tools.analysis.scores import Cells, ScoreTable

_GAPS = {
    "missing": "Not run: {}. Models are compared only on the cases that they share.",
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


def warnings(experiment: Experiment, table: ScoreTable, models: Sequence[str]) -> Iterator[str]:
    matrix = Matrix.of(experiment)
    if matrix and matrix.shard:
        yield f"This is shard {matrix.shard} only. Join the shards with `bench merge`."
    yield from cases_not_run(experiment, table)
    counts = {model: count_cells(table.models[model], matrix) for model in models}
    for gap, sentence in _GAPS.items():
        short = [f"{model} ({counted(n[gap], 'cell')})" for model, n in counts.items() if n[gap]]
        if short:
            yield sentence.format(some(short))
    yield from mixed_versions(table)
    for model in models:
        if len(served := table.models[model].resolved_models) > 1:
            yield f"{model} was served by more than one model: {some(served)}."
    if experiment.events("drift_allowed"):
        yield "The catalog had drifted from the dataset, and the run went on with --allow-drift."


def mixed_versions(table: ScoreTable) -> Iterator[str]:
    for metric, versions in table.metric_versions.items():
        if len(versions) > 1:
            yield (
                f"The {metric} scores mix versions {some(versions)}. "
                "Run `bench judge` to bring them to one."
            )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cases_not_run(experiment: Experiment, table: ScoreTable) -> Iterator[str]:
    matrix = Matrix.of(experiment)
    if matrix is None or matrix.shard:
        return
    in_dataset = experiment.value("SELECT count(*) FROM cases")
    wanted = min(matrix.limit or in_dataset, in_dataset)
    if len(table.cases) < wanted:
        yield f"Only {len(table.cases):,} of {wanted:,} cases were run. `bench run` does the rest."
