"""Reading a table of reported results, in our columns or, through a mapping file, in others'."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from harness.errors import BenchError, did_you_mean
from harness.files import read_yaml
from harness.tables import column_key, decimal_mark, read_number, read_table
from harness.tables.table import cell_text
from harness.validation import Strict, validated
from tools.ratings.config import Benchmark, RatingsConfig
from tools.ratings.dates import leading_part, read_date
from tools.ratings.entries import SOURCE_KINDS, Observation

FIELDS = tuple(Observation.model_fields)
_REQUIRED = ("model", "benchmark", "value", "source_kind", "observed")
_PERCENT = (0, 100)
_GAPS = ("", "-", "–", "—", "n/a", "na", "null")
# Real scores under 1% are rare, so a table that is mostly such holds fractions.
_LOOKS_LIKE_FRACTIONS = 0.5
_PROBLEMS_SHOWN = 10
_SOURCE_KINDS = {column_key(kind): kind for kind in SOURCE_KINDS}

Scale = Literal["fraction", "declared"]
Cells = dict[str, str]


class TableMapping(Strict):
    format_version: Literal[1] = 1
    scale: Scale | None = None
    # Our field, and the table's column for it.
    columns: dict[str, str] = Field(default_factory=dict)
    # For a field: the table's words, and ours.
    values: dict[str, dict[bool | str, bool | str]] = Field(default_factory=dict)
    benchmarks: dict[str, str] = Field(default_factory=dict)
    constants: dict[str, bool | date | str] = Field(default_factory=dict)


@dataclass
class ScoreTable:
    observations: list[Observation] = field(default_factory=list)
    unknown_benchmarks: Counter[str] = field(default_factory=Counter)
    blank_values: int = 0


def read_mapping(path: Path | None, config: RatingsConfig) -> TableMapping:
    mapping = validated(TableMapping, read_yaml(path) if path else {}, str(path))
    for name in (*mapping.columns, *mapping.values, *mapping.constants):
        if name not in FIELDS:
            raise BenchError(
                f"{path}: '{name}' is no field of a result.{did_you_mean(name, FIELDS)}"
            )
    for name in mapping.benchmarks.values():
        if name not in config.benchmark_ids:
            hint = did_you_mean(name, config.benchmark_ids) or " Add it to config/ratings.yaml."
            raise BenchError(f"{path}: benchmarks: '{name}' is not a known benchmark.{hint}")
    return mapping


def read_scores(path: Path, mapping: TableMapping, config: RatingsConfig) -> ScoreTable:
    """All of the table or none of it: one bad row refuses the file."""
    found, rows = ScoreTable(), {}
    for where, cells in _mapped_rows(path, mapping).items():
        named = mapping.benchmarks.get(cells["benchmark"], cells["benchmark"])
        if named not in config.benchmark_ids:
            found.unknown_benchmarks[named] += 1
        elif cells["value"].casefold() in _GAPS:
            found.blank_values += 1
        else:
            rows[where] = cells | {"benchmark": config.benchmark_ids[named]}
    mark = decimal_mark(cells["value"].rstrip("% ") for cells in rows.values())
    first = leading_part(cells["observed"] for cells in rows.values())
    problems, plain_percentages = [], []
    for where, cells in rows.items():
        benchmark = config.benchmarks[cells["benchmark"]]
        try:
            value = _value(cells, benchmark, mapping.scale, mark)
            fields = _fields(cells) | {
                "value": value,
                "observed": read_date(cells["observed"], first),
            }
            found.observations.append(validated(Observation, fields, where))
        except ValueError as error:
            problems.append(f"{where}: {error}.")
        except BenchError as error:
            problems.append(str(error))
        else:
            if benchmark.bounds == _PERCENT and "%" not in cells["value"] and value:
                plain_percentages.append(value)
    _refuse(problems)
    if mapping.scale is None:
        _question_fractions(path, plain_percentages)
    return found


def _mapped_rows(path: Path, mapping: TableMapping) -> dict[str, Cells]:
    wanted = {name: mapping.columns.get(name, name) for name in FIELDS}
    table = read_table(path, header_hints=wanted.values())
    columns = {name: table.column(heading) for name, heading in wanted.items()}
    for name in (*_REQUIRED, *mapping.columns):
        if not columns[name] and (name in mapping.columns or name not in mapping.constants):
            raise BenchError(
                f"{path} has no '{wanted[name]}' column; it has {', '.join(table.columns)}. "
                f"In a --mapping file, give '{name}' under columns or constants."
            )
    words = {
        name: {cell_text(theirs).casefold(): cell_text(ours) for theirs, ours in pairs.items()}
        for name, pairs in mapping.values.items()
    }

    def ours(name: str, text: str) -> str:
        translated = words.get(name, {}).get(text.casefold(), text)
        return translated or cell_text(mapping.constants.get(name))

    return {
        table.where(row.number): {name: ours(name, row.text(columns[name])) for name in FIELDS}
        for row in table.rows()
    }


def _value(cells: Cells, benchmark: Benchmark, scale: Scale | None, mark: str | None) -> float:
    text = cells["value"]
    fraction = scale == "fraction" and benchmark.bounds == _PERCENT and "%" not in text
    value = read_number(text.rstrip("% "), mark)
    low, high = (0, 1) if fraction else benchmark.bounds
    if value is None or not low <= value <= high:
        raise ValueError(
            f"{text} is outside the range of {cells['benchmark']}, {low:g} to {high:g}"
        )
    return round(100 * value, 10) if fraction else value


def _fields(cells: Cells) -> dict[str, Any]:
    kind = cells["source_kind"]
    tidied = {
        "source_kind": _SOURCE_KINDS.get(column_key(kind), kind),
        "effort": cells["effort"].casefold(),
    }
    return {name: text for name, text in (cells | tidied).items() if text}


def _refuse(problems: list[str]) -> None:
    if problems:
        more = len(problems) - _PROBLEMS_SHOWN
        ending = f"{more} more rows are wrong too. " if more > 0 else ""
        lines = [
            *problems[:_PROBLEMS_SHOWN],
            f"{ending}Nothing was filed: fix it and import again.",
        ]
        raise BenchError("\n".join(lines))


def _question_fractions(path: Path, values: list[float]) -> None:
    small = sum(value <= 1 for value in values)
    if values and small >= _LOOKS_LIKE_FRACTIONS * len(values):
        raise BenchError(
            f"{path}: {small} of {len(values)} scores are 1 or less on a scale to 100, so they "
            "look like fractions. Give --scale fraction, or --scale declared if they are so low."
        )
