"""What `bench generate` is asked for, and what it reports."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.errors import BenchError

DEFAULT_PER_METRIC = 100
MOST_PER_METRIC = 10_000
BUILT_IN = "built-in"


@dataclass(frozen=True)
class GenerateOptions:
    app: str
    name: str
    # None means DEFAULT_PER_METRIC.
    per_metric: int | None = None
    # A model's name. None means the built-in author.
    author: str | None = None
    seed: int = 1
    budget: float | None = None
    # A person's sheet of cases or of queries, in place of an author.
    sheet: Path | None = None

    def __post_init__(self) -> None:
        if self.per_metric is not None and not 1 <= self.per_metric <= MOST_PER_METRIC:
            raise BenchError(f"--per-metric must be from 1 to {MOST_PER_METRIC:,}.")
        if self.sheet and (self.model or self.per_metric):
            flag = "--author" if self.model else "--per-metric"
            raise BenchError(f"--from takes every case from the sheet. Leave out {flag}.")

    @property
    def model(self) -> str | None:
        return None if self.author == BUILT_IN else self.author

    @property
    def wanted(self) -> int:
        return self.per_metric or DEFAULT_PER_METRIC


@dataclass(frozen=True)
class LeftOut:
    """A row of a sheet that gave no case."""

    row: int
    query: str
    reason: str
    detail: str


@dataclass(frozen=True)
class GenerateReport:
    dataset: str
    app: str
    author: str
    path: str
    cases: int
    funnel: Mapping[str, Any]
    # "written", "unchanged" (the same cases were there) or "unfinished" (nothing was written).
    status: str
    shortfalls: Sequence[str] = ()
    left_out: Sequence[LeftOut] = ()
    # None when the author's price is unknown.
    spend_usd: float | None = 0.0
    why_unfinished: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
