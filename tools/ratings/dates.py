"""Dates as people write them. One that reads two ways is never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

_CLEAR = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_BY_ORDER = {"day": ("%d %m %Y", "%d %m %y"), "month": ("%m %d %Y", "%m %d %y")}
_TIME_OR_ORDINAL = re.compile(r"[T ]\d{1,2}:\d\d.*|(?<=\d)(st|nd|rd|th)\b")


def read_date(text: str, first: str | None = None) -> date:
    """`first` ("day" or "month") settles 01/02/2026. `leading_part` finds it from a column."""
    readings = _readings(text)
    if not readings:
        raise ValueError(f"'{text}' is not a date. Write it as YYYY-MM-DD")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if first is None:
        either = " or ".join(map(str, readings.values()))
        raise ValueError(f"'{text}' could be {either}. Write it as YYYY-MM-DD")
    return readings[first]


def leading_part(column: Iterable[str]) -> str | None:
    readings = (_readings(text) for text in set(column))
    shown = {order for each in readings if len(each) == 1 for order in each if order in _BY_ORDER}
    return shown.pop() if len(shown) == 1 else None


def _readings(text: str) -> dict[str, date]:
    parts = " ".join(re.split(r"[\s,./-]+", _TIME_OR_ORDINAL.sub("", text).strip(" .")))
    found = {}
    for order, patterns in {"clear": _CLEAR, **_BY_ORDER}.items():
        for pattern in patterns:
            with suppress(ValueError):
                found[order] = datetime.strptime(parts, pattern).date()
    return found
