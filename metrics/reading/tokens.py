"""Splits text into the words, numbers and signs that the other rules read."""

import re
from functools import lru_cache
from typing import NamedTuple

from harness.text import fold, singular

# Stands where the text cites a retrieved record's id.
ID_MARK = "\ue000"

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
_TOKEN = re.compile(
    rf"""
    (?:USD|EUR|GBP|RM|Rp|Rs)(?=\d)
    | [{_LATIN}]+ (?:\d[A-Za-z\d]* | ['’][{_LATIN}]+)?          # word, X450, don't
    | \d{{1,3}} (?:[\u00a0\u202f]\d{{3}})+ (?:[.,]\d+)?         # 1 299,00
    | \d+ (?:[.,]\d+)*
    | (?:[^\W\d_{_LATIN}] | [\u0900-\u0963\u0e31-\u0e4e\u064b-\u0652])+
    | (?<![^\W\d]) - (?![^\W\d])                                # a dash, but no hyphen
    | \.(?!\w)
    | [\n,;:!?()|/%~≈<>+&"”″–—$€£¥₹₩₫₽฿₱★⭐。，！？：；（）、؟।{ID_MARK}]
    """,
    re.VERBOSE,
)
_LINK = re.compile(r"https?://[^\s)\]]+")
_CROSS = re.compile("[❌✗✘]")
_LIST_MARK = re.compile(r"^[ \t*#]*(?:\d{1,2}[.)]|[-*•])[ \t*]+", re.MULTILINE)
_SAME_SIGN = str.maketrans(
    dict(zip("’”″–—≈⭐。，、؟।", '\'""--~★.,,?.', strict=True)) | {"\u00a0": "", "\u202f": ""}
)
BULLET = "|"


class Token(NamedTuple):
    raw: str
    folded: str
    stem: str
    is_word: bool  # or a number, as against a sign


def tokenize(text: str) -> list[Token]:
    plain = _LIST_MARK.sub(BULLET, _CROSS.sub(" no ", _LINK.sub(" ", text)))
    return list(map(_token, _TOKEN.findall(plain)))


def normalized(text: str) -> str:
    """Folded tokens with one space between them: the form that every pattern is written for."""
    return " ".join(token.folded for token in tokenize(text))


def stemmed(text: str) -> tuple[str, ...]:
    return tuple(token.stem for token in tokenize(text) if token.is_word)


@lru_cache(maxsize=65536)
def _token(raw: str) -> Token:
    folded = fold(raw.translate(_SAME_SIGN)) or raw
    return Token(raw, folded, singular(folded.removesuffix("'s")), raw[0].isalnum())
