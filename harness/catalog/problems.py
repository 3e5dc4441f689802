"""Rows that could not be read in full, gathered into a sentence for each kind."""

from collections import Counter, defaultdict

_SHOWN = 5


class Problems:
    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._counts: Counter[str] = Counter()
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, kind: str, number: int, detail: str = "") -> None:
        self._counts[kind] += 1
        if self._counts[kind] <= _SHOWN:
            self._examples[kind].append(f"{self._unit} {number}{f' ({detail})' if detail else ''}")

    def sentences(self) -> list[str]:
        return [
            f"{kind}: {', '.join(self._examples[kind])}"
            + (f" and {count - _SHOWN:,} more." if count > _SHOWN else ".")
            for kind, count in self._counts.items()
        ]
