"""Numbers as people write them, and quantities with a unit. Patterns read normalised text."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

NUMBER = r"(?<![^ ])\d{1,15}(?:[.,]\d{1,15}){0,5}(?![^ ])"

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORD_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_UNDER_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?: (?:{'|'.join(_SMALL.split()[1:10])}))?"
    rf"|{_SMALL.replace(' ', '|')})\b"
)
_SPELLED = re.compile(
    rf"\b(?!one (?!hundred|thousand|dollar|euro|year|lit(?:er|re)|hour|star|out of|month)|one$)"
    rf"(?:{_UNDER_100}|a(?= hundred| thousand|(?<!\d a) year\b))"
    rf"(?: (?:hundred|thousand)\b(?:(?: and)? {_UNDER_100})?){{0,3}}"
)
_SPELLING_WORDS = frozenset((*_WORD_VALUES, "hundred", "thousand", "year"))

# Each dimension's units: their spellings, and their size in the first unit.
_DIMENSIONS: dict[str, dict[str, float]] = {
    "length": {
        "cm centimeter centimetre": 1,
        "mm millimeter": 0.1,
        "meter metre": 100,
        'inch inches "': 2.54,
        "ft foot feet": 30.48,
    },
    "volume": {"l liter litre": 1, "ml": 0.001, "quart qt": 0.946, "gallon": 3.785},
    "weight": {"kg kilo kilogram": 1, "gram": 0.001, "lb pound": 0.4536, "oz ounce": 0.02835},
    "power": {"w watt wattage": 1, "kw": 1000},
    "data": {"gb gigabyte gig": 1, "tb terabyte": 1000, "mb": 0.001},
    "time": {"hour hr h": 1, "minute": 1 / 60, "day": 24, "month": 730, "year yr": 8760},
    "frequency": {"hz": 1, "mhz": 1e6, "ghz": 1e9},
    "rating": {"star rating ★": 1},
    **{unit: {unit: 1} for unit in ("mah", "dpi", "lumen", "mp megapixel", "v volt", "cup")},
    **{unit: {unit: 1} for unit in ("slice", "pack", "mode", "ppm", "rpm", "db")},
}
UNITS = {
    spelling + plural: (dimension, size)
    for dimension, units in _DIMENSIONS.items()
    for spellings, size in units.items()
    for spelling in spellings.split()
    for plural in (("", "s") if len(spelling) > 1 else ("",))  # "vs" is not volts
}
_QUANTITY = re.compile(
    rf"(?<!\$ )(?<!out of )(?<!/ )(?P<number>{NUMBER})"
    r"(?P<out_of> (?:/|out of) 5(?:\.0)?\b)?(?= (?P<next>\S+)|$)"
)
_RATED = re.compile(r"(?:\brated|\bratings?|★)(?: (?:is|of|at|a|:|it))* $")
# A converted quantity is always rounded: 60 cm is "24 inches".
_CONVERSION_TOLERANCE = 0.03


class Quantity(NamedTuple):
    start: int
    end: int
    values: tuple[float, ...]
    unit: tuple[str, float] | None  # its dimension and size

    def equals(self, other: "Quantity") -> bool:
        """A number with no known unit may stand for any."""
        if self.unit is None or other.unit is None or self.unit == other.unit:
            return not set(self.values).isdisjoint(other.values)
        return self.unit[0] == other.unit[0] and any(
            math.isclose(mine * self.unit[1], theirs * other.unit[1], rel_tol=_CONVERSION_TOLERANCE)
            for mine in self.values
            for theirs in other.values
        )


def readings(number: str) -> tuple[float, ...]:
    """What a number may mean. '1,299' and '1.299' each have two readings."""
    *groups, last = re.split(r"[.,]", number)
    decimal = float(f"{''.join(groups)}.{last}" if groups else last)
    if groups and len(last) == 3 and groups[0] != "0":
        return float("".join(groups) + last), decimal
    return (decimal,)


def quantities(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        start, end = found.span()
        unit = UNITS.get(found["next"] or "")
        if unit:
            end = found.end("next")
        elif found["out_of"] or _RATED.search(text[max(0, start - 24) : start]):
            unit = UNITS["star"]
        yield Quantity(start, end, readings(found["number"]), unit)


def with_digits(text: str) -> str:
    """'forty nine dollars' as '49 dollars'. The 'one' of 'this one' stays a word."""
    if _SPELLING_WORDS.isdisjoint(text.split()):
        return text
    return _SPELLED.sub(lambda found: str(_spelled_value(found[0])), text)


def _spelled_value(spelled: str) -> int:
    total = group = 0
    for word in spelled.split():
        if word == "hundred":
            group = max(group, 1) * 100
        elif word == "thousand":
            total, group = total + max(group, 1) * 1000, 0
        else:
            group += _WORD_VALUES.get(word, 0)
    return 1 if spelled == "a" else total + group
