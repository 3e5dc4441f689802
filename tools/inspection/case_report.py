"""One case in full: what was asked, what each model did, and how it was scored."""

import json
import sqlite3
from typing import Any

from harness.errors import BenchError, did_you_mean, some
from harness.store.completions import TraceReader
from harness.store.experiment import Experiment, existing_experiment, read_experiment
from harness.trace import Trace
from harness.workspace import Workspace

Json = dict[str, Any]
_BOOKKEEPING = ("id", "uid", "case_name")
_SCORE = "metric, metric_version, score, passed, reason, axes"
_VERDICT = "judge, score, passed, reason, axes, workings, facts, reasoning"
_JSON_COLUMNS = ("axes", "workings", "facts")


def case_report(workspace: Workspace, name: str, case_name: str, model: str | None) -> Json:
    with read_experiment(existing_experiment(workspace, name)) as experiment:
        body = experiment.value("SELECT body FROM cases WHERE name = ?", [case_name])
        if body is None:
            raise _unknown("case", case_name, list(experiment.cases()), name)
        if model is not None and model not in experiment.models():
            raise _unknown("model", model, list(experiment.models()), name)
        cells = experiment.rows(
            "SELECT * FROM current_completions WHERE case_name = ? AND model = coalesce(?, model) "
            "ORDER BY model, run",
            [case_name, model],
        )
        reader = TraceReader(experiment)
        return {
            "experiment": name,
            "case": json.loads(body),
            "completions": [_cell(experiment, cell, reader.read(cell["uid"])) for cell in cells],
        }


def _cell(experiment: Experiment, cell: sqlite3.Row, trace: Trace | None) -> Json:
    def graded(columns: str, view: str) -> list[Json]:
        found = experiment.rows(
            f"SELECT {columns} FROM {view} WHERE model = ? AND case_name = ? AND run = ?",
            [cell["model"], cell["case_name"], cell["run"]],
        )
        return [_decoded(row) for row in found]

    return {
        **{key: value for key, value in dict(cell).items() if key not in _BOOKKEEPING},
        "response_text": trace.reply if trace else None,
        "tool_calls": _tool_calls(trace) if trace else [],
        "score": next(iter(graded(_SCORE, "current_scores")), None),
        "verdicts": graded(_VERDICT, "newest_verdicts"),
    }


def _tool_calls(trace: Trace) -> list[Json]:
    return [vars(call) | {"hits": [hit.record() for hit in call.hits]} for call in trace.tool_calls]


def _decoded(row: sqlite3.Row) -> Json:
    stored = dict(row)
    parsed = {key: json.loads(stored[key]) for key in _JSON_COLUMNS if stored.get(key)}
    return stored | parsed | {"passed": None if row["passed"] is None else bool(row["passed"])}


def _unknown(kind: str, given: str, known: list[str], experiment: str) -> BenchError:
    hint = did_you_mean(given, known) or f" It has {some(known)}."
    return BenchError(f"Experiment '{experiment}' has no {kind} '{given}'.{hint}")
