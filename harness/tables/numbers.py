"""Numbers as they are written around the world: 1,299.00, 1.299,00, 1 299 and 1'299."""

import math
import re
import unicodedata
from collections.abc import Iterable

_MAX_CHARACTERS = 100
_SPACING = str.maketrans({"'": " ", "’": " ", "−": "-"})
# Groups of three digits, or of two before the last as in India.
_WHOLE = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0} ]\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}})"
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:{_WHOLE.format(grouping)}(?:[{mark}]\d*)?|\d*[{mark}]?\d*[eE][-+]?\d+)"
    )
    for mark, grouping in (".,", ",.")
}


class AmbiguousNumber(ValueError):
    """Such as 1,299, which is 1299 to some and 1.299 to others."""


def _readings(text: str) -> dict[str, float]:
    """The text's value under each decimal mark that it is well formed for."""
    text = unicodedata.normalize("NFKC", text).translate(_SPACING).strip()
    if len(text) > _MAX_CHARACTERS or not any(map(str.isdecimal, text.lower().partition("e")[0])):
        return {}
    return {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(mark, "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }


def read_number(value: object, decimal: str | None = None) -> float | None:
    """A cell's number, or None when it is blank. Anything else raises a ValueError that says why.

    `decimal` ("." or ",") settles a value that reads both ways; `decimal_mark` finds it.
    """
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    readings = _readings(str(value)) if isinstance(value, str | int) else {}
    if isinstance(value, float):
        readings = {".": value}
    if not readings or not all(map(math.isfinite, readings.values())):
        raise ValueError(f"'{str(value)[:40]}' is not a number")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if decimal is None:
        low, high = sorted(readings.values())
        raise AmbiguousNumber(f"'{value}' could be {high:g} or {low:g}")
    return readings[decimal]


def decimal_mark(values: Iterable[object]) -> str | None:
    """The decimal mark that a column's clear values show. None when they show neither, or both."""
    readings = (_readings(value) for value in values if isinstance(value, str))
    marks = {mark for reading in readings if len(reading) == 1 for mark in reading}
    return marks.pop() if len(marks) == 1 else None
