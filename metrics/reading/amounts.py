"""Amounts of money in normalised text, and how each is meant."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from harness.text import fold
from metrics.reading.numbers import NUMBER, UNITS, readings

# A sign or word, and the currencies that it may stand for.
_SPELLINGS = {
    "$ dollar dollars buck bucks dolar dolares dollari 美元 ドル 달러 долларов доллара डॉलर دولار "
    "ดอลลาร์ đô dolyar dolarów": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL",
    "€ euro euros 欧元 ユーロ евро": "EUR",
    "£ quid": "GBP",
    "¥ yen yuan 円 元": "JPY CNY",
    "₹ rs rupee rupees": "INR",
    "₩ 원": "KRW",
    "₫": "VND",
    "₽ руб рублей": "RUB",
    "฿ baht บาท": "THB",
    "₱ peso pesos": "PHP MXN ARS CLP COP",
    "zł": "PLN",
    "kr": "SEK NOK DKK",
    "rm": "MYR",
    "rp": "IDR",
    "chf": "CHF",
}
_CURRENCIES = {
    **{code.lower(): code for codes in _SPELLINGS.values() for code in codes.split()},
    **{fold(word): codes for words, codes in _SPELLINGS.items() for word in words.split()},
}
# These scripts put no space between the currency and the next word.
_UNSPACED = tuple(word for word in _CURRENCIES if word[0].isalpha() and word[0] >= "\u0e00")
_AMOUNT = re.compile(
    rf"(?P<number>{NUMBER})(?P<thousands> \d{{3}}(?:,\d\d)?(?= (?:€|eur|zl|kr|₽)))?(?P<k> k\b)?"
    r"(?: dollars (?:and )?(?P<cents>\d\d?)(?: cents\b|(?= [.,]|$)))?"
)
_PRICED = re.compile(r"\b(?:costs?|costing|priced?|sells for|goes for)(?: (?:is|of|at|:|only))* $")
_ABOUT = re.compile(
    r"(?:\b(?:about|around|roughly|approx\w*(?: \.)?|nearly|almost|close to|near|circa|unos|environ"
    r"|etwa|cerca de|(?:just|a little|a bit|slightly|a hair|a shade) (?:under|over|below|above)"
    r"|shy of|short of)|~) $"
)
_CEILING = re.compile(
    r"(?:\b(?:under|below|less than|cheaper than|up to|within|at most|no more than|max\w*|sub"
    r"|menos de|moins de|unter|(?:\w+n't|not) (?:exceed|top|go over))|<) (?:the |your |a )?$"
)
_FLOOR = re.compile(r"(?:\b(?:over|above|more than|at least|upwards of|mas de)|>) (?:the |your )?$")
_CEILING_AFTER = re.compile(r" (?:(?:or|and) (?:less|under|below)|budget|limit|cap|max)")
_FLOOR_AFTER = re.compile(r" (?:(?:or|and) (?:more|up|above)|\+)")
_RANGE_JOINT = re.compile(r" (?:-|to|and) ")

Sense = Literal["exact", "about", "decade", "ceiling", "floor"]


class Amount(NamedTuple):
    start: int
    end: int
    values: tuple[float, ...]
    # The codes of the currencies that it may be in. Empty when the text doesn't say.
    currencies: str
    sense: Sense

    def is_price(self, price: float) -> bool:
        """To the cent or to the nearest whole unit."""
        return any(
            abs(value - price) <= (0.5 if value.is_integer() else 0.005) for value in self.values
        )

    def describes(self, price: float) -> bool:
        if self.is_price(price):
            return True
        if self.sense == "decade":
            return 0 <= price - self.values[0] < (10 if self.values[0] % 100 else 100)
        if self.sense == "about":
            return any(_rounds_to(price, value) for value in self.values)
        if self.sense == "ceiling":
            return price <= self.values[0]
        return self.sense == "floor" and price >= self.values[0]


def amounts(text: str) -> list[Amount]:
    found = list(_each_amount(text))
    for index in range(1, len(found)):
        low, high = found[index - 1], found[index]
        joint = text[low.end : high.start]
        is_between = joint != " and " or text.endswith("between ", 0, low.start)
        if _RANGE_JOINT.fullmatch(joint) and is_between and low.values < high.values:
            found[index - 1 : index + 1] = map(_as_range_end, (low, high))
    return found


def _as_range_end(amount: Amount) -> Amount:
    return amount._replace(sense="about")


def _each_amount(text: str) -> Iterator[Amount]:
    taken = 0
    for found in _AMOUNT.finditer(text):
        start, end = found.span()
        before = text[max(taken, start - 8) : start].rstrip().rpartition(" ")[2]
        after = text[end + 1 : end + 16].partition(" ")[0]
        if before in _CURRENCIES:
            currencies, start = _CURRENCIES[before], start - len(before) - 1
        elif found["cents"]:
            currencies = _CURRENCIES["$"]
        elif word := _currency_word(after, text, end):
            currencies, end = _CURRENCIES[word], end + len(word) + 1
        elif after not in UNITS and after != "%" and _is_bare_price(found, text):
            currencies = ""
        else:
            continue
        taken = end
        yield Amount(start, end, _values(found), currencies, _sense(text, start, end))


def _currency_word(after: str, text: str, end: int) -> str | None:
    if after in _CURRENCIES:
        # In "sleeps 2 $49.99" the sign belongs to the next number.
        leads_next = text[end + len(after) + 2 : end + len(after) + 3].isdigit()
        return None if leads_next else after
    if after.isascii():
        return None
    return next((word for word in _UNSPACED if after.startswith(word)), None)


def _is_bare_price(found: re.Match[str], text: str) -> bool:
    lead = text[max(0, found.start() - 30) : found.start()]
    has_cents = re.search(r"[.,]\d\d$", found["number"]) and not re.search(r"rat(?:ed|ing)", lead)
    return bool(has_cents or _PRICED.search(lead))


def _values(found: re.Match[str]) -> tuple[float, ...]:
    digits = found["number"] + (found["thousands"] or "").strip()
    cents = int(found["cents"] or 0) / 100
    return tuple(value * (1000 if found["k"] else 1) + cents for value in readings(digits))


def _sense(text: str, start: int, end: int) -> Sense:
    lead = text[max(0, start - 30) : start].removesuffix("us ")
    if text[end : end + 3].rstrip() == " s":
        return "decade"  # "in the mid-$30s"
    if _ABOUT.search(lead) or text.startswith((" ish", " or so", " range", " mark"), end):
        return "ceiling" if re.search(r"(?:under|below) the $", lead) else "about"
    if _CEILING.search(lead) or _CEILING_AFTER.match(text, end):
        return "ceiling"
    return "floor" if _FLOOR.search(lead) or _FLOOR_AFTER.match(text, end) else "exact"


def _rounds_to(price: float, value: float) -> bool:
    """Within 5%, or within 10% when the figure is as round as 50 or 400."""
    is_round = value.is_integer() and len(str(int(value)).rstrip("0")) == 1
    return abs(value - price) <= max(min(1.0, price / 4), price * (0.1 if is_round else 0.05))
