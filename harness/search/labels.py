"""A catalog's brands, categories or attribute names, as a model might spell them."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from harness.text import label_key, stems

_NEAREST = 5
_LEAST_LIKENESS = 0.25


def _trigrams(text: str) -> set[str]:
    padded = f" {' '.join(stems(text[:100]))} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}


class Labels:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._commonest_first = sorted(counts, key=lambda label: (-counts[label], label))
        self._by_key = {label_key(label): label for label in reversed(self._commonest_first)}

    def __bool__(self) -> bool:
        return bool(self._by_key)

    def find(self, given: str) -> str | None:
        """The catalog's own spelling, blind to case and accents."""
        return self._by_key.get(label_key(given))

    def nearest(self, given: str) -> list[str]:
        """The labels that look most like it, best first."""
        wanted = _trigrams(given)
        ranks, sizes = self._trigram_index
        shared = Counter(rank for trigram in wanted for rank in ranks.get(trigram, ()))
        likeness = {rank: 2 * count / (len(wanted) + sizes[rank]) for rank, count in shared.items()}
        alike = [rank for rank in likeness if likeness[rank] >= _LEAST_LIKENESS]
        alike.sort(key=lambda rank: (-likeness[rank], rank))
        return [self._commonest_first[rank] for rank in alike[:_NEAREST]]

    def commonest(self, count: int) -> list[str]:
        return self._commonest_first[:count]

    @cached_property
    def _trigram_index(self) -> tuple[dict[str, list[int]], list[int]]:
        """Edit distance to each of thousands of brands would cost more than the whole case."""
        ranks: dict[str, list[int]] = {}
        sizes = []
        for rank, trigrams in enumerate(map(_trigrams, self._commonest_first)):
            sizes.append(len(trigrams))
            for trigram in trigrams:
                ranks.setdefault(trigram, []).append(rank)
        return ranks, sizes
