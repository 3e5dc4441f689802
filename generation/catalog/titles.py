"""What each record's name says that it is, read once and kept as arrays.

A record is a candidate for several types, and reading its name again for each would take most of
the time on a large catalog.
"""

from collections.abc import Callable, Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from generation.catalog.packed import Rows
from generation.catalog.postings import key_hash
from harness.product import Product
from metrics.product_names import Namer, name_parts

Mask = NDArray[np.bool_]
# For each record: its title's head as a hash, whether that is an accessory, and a bit for the head
# of each later part of its name. Different words may share a bit.
TitleFacts = NDArray[np.int64]

_HEAD, _IS_ACCESSORY, _LATER_HEADS = range(3)
_UNREAD = -1
# Each name is read once here, so the cache would only cost time.
_name_parts = name_parts.__wrapped__


def title_facts(products: Iterable[Product], namer: Namer) -> TitleFacts:
    facts = []
    for title, _, extras in [_name_parts(product.name, product.brand) for product in products]:
        later = 0
        for part in extras:
            later |= _bit(namer.head(part))
        facts.append((key_hash(namer.head(title)), namer.is_accessory(title), later))
    return np.array(facts, dtype=np.int64).reshape(-1, 3)


class Titles:
    def __init__(self, facts: TitleFacts) -> None:
        self._facts = facts.reshape(-1, 3)

    def headed_by(self, rows: Rows, heads: Iterable[str]) -> Mask:
        """Return which rows' titles have one of these as the word that names the thing."""
        own, is_headed = self._fact(rows, _HEAD), np.zeros(len(rows), dtype=np.bool_)
        for head in heads:
            is_headed |= own == key_hash(head)
        return is_headed

    def may_end_in(self, rows: Rows, head: str) -> Mask:
        """Return False for each row that has no such head in a later part of its name."""
        return np.asarray(self._fact(rows, _LATER_HEADS) & _bit(head), dtype=np.bool_)

    def are_accessories(self, rows: Rows) -> Mask:
        return self._fact(rows, _IS_ACCESSORY).astype(np.bool_)

    def _fact(self, rows: Rows, which: int) -> NDArray[np.int64]:
        found: NDArray[np.int64] = self._facts[rows, which]
        return found


class LazyTitles(Titles):
    """Reads a record's name only once it is asked about."""

    def __init__(self, count: int, product: Callable[[int], Product], namer: Namer) -> None:
        super().__init__(np.full((count, 3), _UNREAD, dtype=np.int64))
        self._product, self._namer = product, namer

    def _fact(self, rows: Rows, which: int) -> NDArray[np.int64]:
        unread = rows[self._facts[rows, _HEAD] == _UNREAD]
        self._facts[unread] = title_facts(map(self._product, unread.tolist()), self._namer)
        return super()._fact(rows, which)


def _bit(head: str) -> int:
    return 1 << crc32(head.encode(errors="replace")) % 63
