"""Ruling out the records that can't have a word, from their letters run together."""

import re
import string
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from generation.catalog.packed import Rows, Spool
from harness.product import Product
from harness.text import IRREGULAR_PLURALS, fold

_SCANNED_BYTES = 1 << 19
_NO_LETTERS = (string.punctuation + string.whitespace).encode()
_LOWER_CASE = bytes(range(256)).lower()
_BEYOND_ASCII = re.compile(r"[^\0-\x7f][^\0-\x7f]*")
_OTHER_MARKS = re.compile("[–—‑‐·•’″]")


class StoredTexts(Spool):
    """Each record's letters run together. One that has a word must have its stem in there."""

    def holding(self, stem: str) -> Rows:
        """Return the rows that may have the stem, as a singular or a plural."""
        forms, starts = _forms(stem), [np.zeros(0, dtype=np.int64)]
        for start, block in self.blocks(_SCANNED_BYTES):
            starts += [start + _places(form, block) for form in forms]
        offsets = np.frombuffer(self.offsets, dtype=np.int64)
        rows = np.searchsorted(offsets, np.concatenate(starts), side="right")
        rows.sort()
        return (rows[np.diff(rows, prepend=-1) > 0] - 1).astype(np.int32)

    def holding_among(self, rows: Rows, stem: str) -> Rows:
        """The same for a few rows, which are read one by one."""
        return rows_holding(rows, stem, self.read)


def letters_of(product: Product) -> bytes:
    values = [key if value is True else str(value) for key, value in product.attributes.items()]
    fields = (product.name, product.brand or "", *product.categories, product.description)
    return _letters(" ".join([*fields, *[text for text in values if "://" not in text]]))


def rows_holding(rows: Rows, stem: str, letters: Callable[[int], bytes]) -> Rows:
    texts, held = list(map(letters, rows.tolist())), np.zeros(len(rows), dtype=np.bool_)
    for form in _forms(stem):
        held |= np.array([text.find(form) for text in texts]) >= 0
    return rows[held]


def _places(form: bytes, block: bytes) -> NDArray[np.int64]:
    """Return where it starts. Comparing whole arrays is twice as quick as `bytes.find`."""
    letters = np.frombuffer(block, dtype=np.uint8)
    count = max(0, len(letters) - max(0, len(form) - 1))
    is_start = np.ones(count, dtype=np.bool_)
    # Three letters rule out nearly every place.
    for at, letter in enumerate(form[:3]):
        is_start &= letters[at : at + count] == letter
    starts = is_start.nonzero()[0]
    for at, letter in enumerate(form[3:], 3):
        starts = starts[letters[starts + at] == letter]
    return starts


def _forms(stem: str) -> set[bytes]:
    plurals = (plural for plural, one in IRREGULAR_PLURALS.items() if one == stem)
    return {_letters(form) for form in (stem.removesuffix("y") or stem, *plurals)}


def _letters(text: str) -> bytes:
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: _folded_letters(run[0]), text)
    return text.encode(errors="ignore").translate(_LOWER_CASE, _NO_LETTERS)


@lru_cache(maxsize=1 << 14)
def _folded_letters(run: str) -> str:
    return _OTHER_MARKS.sub("", fold("".join(run.split())))
