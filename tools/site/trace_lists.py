"""The lists that lead to traces: one piece for the cases, and one for each model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from sqlite3 import Row
from typing import ClassVar, NamedTuple

from harness.completion import ErrorClass
from harness.dataset import Case
from harness.store.experiment import Experiment
from tools.site import wording

CASE_LIST = "data/traces/cases.js"

CELLS = """
    SELECT cell.*, scores.id AS judged, score, passed, reason, by_judge
    FROM current_completions AS cell LEFT JOIN scores ON scores.id = (
        SELECT id FROM current_scores
        WHERE model = cell.model AND case_name = cell.case_name AND run = cell.run
    )
    WHERE cell.model = :model"""


class Listed(NamedTuple):
    case: Case
    run: int
    score: float | None
    outcome: str


@dataclass(frozen=True)
class TraceLists:
    """Empty for a site without traces, which then shows nothing of the catalog."""

    FAILURES: ClassVar = ("fail", *(error.value for error in ErrorClass if not error.excluded))

    cases: Sequence[Case] = ()
    by_model: dict[str, list[Listed]] = field(default_factory=dict)

    @property
    def queries(self) -> dict[str, str]:
        return {case.name: case.query for case in self.cases}

    @property
    def metrics(self) -> list[str]:
        return sorted({case.task_type for case in self.cases})

    @property
    def outcomes(self) -> list[str]:
        return sorted({cell.outcome for cells in self.by_model.values() for cell in cells})

    def pieces(self) -> Iterator[tuple[str, object]]:
        if not self.cases:
            return
        yield CASE_LIST, [_case_entry(case) for case in self.cases]
        position = {case.name: index for index, case in enumerate(self.cases)}
        for model, cells in self.by_model.items():
            entries = [
                (position[cell.case.name], cell.run, wording.points(cell.score), cell.outcome)
                for cell in cells
            ]
            yield list_path(model), entries


def list_traces(experiment: Experiment, models: Sequence[str]) -> TraceLists:
    cases = experiment.cases()
    by_model = {
        model: [
            Listed(cases[row["case_name"]], row["run"], row["score"], outcome(row))
            for row in experiment.rows(f"{CELLS} ORDER BY case_name, run", {"model": model})
        ]
        for model in models
    }
    attempted = sorted({cell.case.name for cells in by_model.values() for cell in cells})
    return TraceLists([cases[name] for name in attempted], by_model)


def outcome(cell: Row) -> str:
    if cell["error_class"]:
        return str(cell["error_class"])
    if cell["score"] is None:
        return "unscored" if cell["judged"] else "not judged"
    return "pass" if cell["passed"] else "fail"


def list_path(model: str) -> str:
    return f"data/traces/{wording.slug(model)}.js"


def case_path(case: Case) -> str:
    return f"data/cases/{wording.slug(case.name)}.js"


def _case_entry(case: Case) -> dict[str, str]:
    name = case.name
    return {"id": wording.slug(name), "name": name, "query": case.query, "metric": case.task_type}
