"""Which rows of an experiment go into a bundle, and what is blanked in them."""

import json
from collections.abc import Iterator
from typing import Any

from harness.digest import canonical_json
from harness.store.experiment import Experiment
from harness.store.schema import columns_of

Row = dict[str, Any]

_MODELS_COMPLETIONS = "(SELECT uid FROM completions WHERE model = :model)"
_ONE_MODEL = {
    "models": "name = :model",
    "completions": "model = :model",
    "charges": f"""completion_uid IN {_MODELS_COMPLETIONS}
        OR (model = :model AND stage != 'judge')""",
    "events": "kind IN ('drift_allowed', 'imported')",
    "contents": f"""kind != 'product' OR digest IN (
        SELECT hit.value
        FROM traces, json_each(body, '$.tool_calls') AS call, json_each(call.value, '$.hits') AS hit
        WHERE completion_uid IN {_MODELS_COMPLETIONS})""",
}

# Whatever could quote the catalog.
_PRIVATE_TABLES = ("traces", "contents", "judgments")
_PRIVATE_COLUMNS = {
    "completions": ("error",),
    "verdicts": ("workings", "reason"),
    "scores": ("reason",),
}
_PUBLIC_SETTING_KEYS = {
    "agent": ("version", "max_turns"),
    "dataset_meta": ("format_version", "app", "author", "seed", "funnel"),
}
_PUBLIC_FUNNEL_KEYS = ("drafted", "rejected", "accepted", "kept")
_PUBLIC_CASE_KEYS = ("name", "task_type", "difficulty", "thresholds")


def selected_rows(
    experiment: Experiment, table: str, model: str | None, traces: bool
) -> Iterator[Row]:
    if not traces and table in _PRIVATE_TABLES:
        return
    where = "TRUE" if model is None else _one_model_condition(table)
    group_aliases: dict[str, str] = {}
    query = f"SELECT * FROM {table} WHERE {where} ORDER BY id"
    for row in map(dict, experiment.rows(query, {"model": model})):
        if table == "settings":
            value = _setting(row["key"], json.loads(row["value"]), model, traces)
            if value is not None:
                yield row | {"value": canonical_json(value)}
        elif traces:
            yield row
        elif table == "cases":
            yield _blank_case(row, group_aliases)
        elif table == "events" and row["kind"] == "drift_allowed":
            yield row | {"detail": "{}"}
        else:
            yield row | dict.fromkeys(_PRIVATE_COLUMNS.get(table, ()))


def _one_model_condition(table: str) -> str:
    if table in _ONE_MODEL:
        return _ONE_MODEL[table]
    if "completion_uid" in columns_of(table):
        return f"completion_uid IN {_MODELS_COMPLETIONS}"
    return "TRUE"


def _setting(key: str, value: Any, model: str | None, traces: bool) -> Any:
    """The setting as it is bundled, or None to leave it out."""
    if (model is not None and key == "race") or (not traces and key == "shop"):
        return None
    if model is not None and key == "matrix":
        return value | {"models": [model]}
    if model is not None and key == "panel":
        return _without_rivals(value, model)
    if not traces and key in _PUBLIC_SETTING_KEYS:
        value = _only(value, _PUBLIC_SETTING_KEYS[key])
        if value.get("funnel"):
            value["funnel"] = _only(value["funnel"], _PUBLIC_FUNNEL_KEYS)
    return value


def _without_rivals(panel: Row, model: str) -> Row:
    """That there were others matters to the panel's corrections. Who they were doesn't."""

    def masked(names: list[str]) -> list[str]:
        return sorted({name if name == model else "(another model)" for name in names})

    kin = {
        judge: ties | {key: masked(ties[key]) for key in ("itself", "family")}
        for judge, ties in panel.get("kin", {}).items()
    }
    return panel | {"models": masked(panel.get("models", [])), "kin": kin}


def _blank_case(row: Row, group_aliases: dict[str, str]) -> Row:
    """A group's name gives a brand and category away. Figures need only who is in it."""
    group = row["case_group"] and group_aliases.setdefault(row["case_group"], row["name"])
    kept = _only(json.loads(row["body"]), _PUBLIC_CASE_KEYS)
    body: Row = kept | {"query": "", "expected": {}, "group": group}
    return row | {"case_group": group, "body": canonical_json(body)}


def _only(stored: Row, keys: tuple[str, ...]) -> Row:
    return {key: value for key, value in stored.items() if key in keys}
