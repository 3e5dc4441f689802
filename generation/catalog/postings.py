"""The records whose brand and name have each word."""

from array import array
from collections.abc import Iterable
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generation.catalog.packed import Rows
from harness.chunk_memo import ChunkMemo
from harness.product import Product
from harness.text import chunk_terms
from metrics.product_names import Namer

_ROW_BITS = 23
_ROW_MASK = (1 << _ROW_BITS) - 1
_HASH_MASK = (1 << 63 - _ROW_BITS) - 1


def _hashed(key: str) -> bytes:
    """Unlike `hash`, it is the same in every process."""
    return blake2b(key.encode(errors="replace"), digest_size=8).digest()


@lru_cache(maxsize=1 << 14)
def key_hash(key: str) -> int:
    return int.from_bytes(_hashed(key), "little") & _HASH_MASK


class KeyHashes(NamedTuple):
    """Those of several rows, end to end, and how many each row has."""

    hashes: NDArray[np.int64]
    counts: list[int]


class NameKeys:
    """The words that a record's brand and name can be found by."""

    def __init__(self, namer: Namer) -> None:
        keys_of = chunk_terms if namer.is_english else namer.findable_by
        self._packed = ChunkMemo(lambda chunk: b"".join(map(_hashed, keys_of(chunk))))

    def of(self, products: Iterable[Product]) -> KeyHashes:
        rows = [b"".join(self._packed.each(f"{p.brand or ''} {p.name}")) for p in products]
        hashes = np.frombuffer(b"".join(rows), dtype="<i8") & _HASH_MASK
        return KeyHashes(hashes, [len(row) // 8 for row in rows])


class Postings:
    """The rows that have each key, as one sorted array of a key's hash and a row.

    Most keys are model numbers, which one row has, and a list for each would take far more memory.
    """

    def __init__(self) -> None:
        self._entries, self._count = array("q"), 0

    def add(self, keys: KeyHashes) -> None:
        """Add the next rows."""
        rows = np.arange(self._count, self._count + len(keys.counts))
        self._entries.frombytes((keys.hashes << _ROW_BITS | np.repeat(rows, keys.counts)).tobytes())
        self._count += len(rows)

    def rows_with(self, key: str) -> Rows:
        first = key_hash(key) << _ROW_BITS
        start, end = np.searchsorted(self._sorted, [first, first | _ROW_MASK])
        rows = (self._sorted[start:end] & _ROW_MASK).astype(np.int32)
        return rows[np.diff(rows, prepend=-1) > 0]

    @cached_property
    def _sorted(self) -> NDArray[np.int64]:
        entries = np.frombuffer(self._entries, dtype=np.int64)
        entries.sort()
        return entries
