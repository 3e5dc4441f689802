"""Prices. Anything but one amount and its currency is reported, never half read."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

from harness.catalog.problems import Problems
from harness.errors import BenchError
from harness.tables import AmbiguousNumber, Row, decimal_mark, read_number

_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK "
    "JOD JPY KES KRW KWD MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK "
    "SGD THB TND TRY TWD UAH USD VND ZAR"
)
_WORDS = "dollars? euros? kr zł Kč Ft lei Rs Rp RM R Fr TL đ руб р грн 円 元 원 บาท"
_SIGN = r"[A-Z]{0,3}[$¢£¥￥֏৳฿\u20a0-\u20c0]"
_CURRENCY = rf"(?:{_SIGN}|(?:{'|'.join([*_CODES.split(), *_WORDS.split()])})\.?)"
_PRICE = re.compile(
    rf"(?P<before>{_CURRENCY})?\s*(?P<amount>[.,]?\d[\d.,'’\s]*?(?:e[-+]?\d\d?)?)(?:[.,][-–]+)?"
    rf"\s*(?P<after>{_CURRENCY})?(?:\s+{_CURRENCY})?",
    re.I,
)
_PLAIN = re.compile(r"\d{1,12}(\.\d\d?)?")
# "£1,299" and "1.299 €" are thousands wherever they are written so.
_GROUPED_WITH = {",": frozenset("$£¥￥₹₩円元원฿₱"), ".": frozenset("€₫đ")}
MAX_PRICE = 1e12
_MAX_CHARACTERS = 60


def _parts(text: str) -> tuple[str, str] | None:
    """The amount and the currency, which may be ""."""
    if len(text) > _MAX_CHARACTERS:
        return None
    found = _PRICE.fullmatch(unicodedata.normalize("NFKC", text))
    return (found["amount"], found["before"] or found["after"] or "") if found else None


class PriceReader:
    def __init__(
        self,
        column_values: Callable[[], Iterable[object]],
        decimal: str | None,
        problems: Problems,
        where: Callable[[int], str],
    ) -> None:
        """`column_values` is called only if some price is more than a plain number."""
        self._column_values, self._named_decimal = column_values, decimal
        self._problems, self._where = problems, where
        # The currency marks met so far, in order.
        self.currencies: dict[str, None] = {}

    def first(self, row: Row, columns: Iterable[str]) -> float | None:
        """The price in the first of the columns that has one. A zero yields to a later column."""
        price = None
        for column in columns:
            try:
                found = self._read(row.values.get(column))
            except AmbiguousNumber as error:
                raise BenchError(
                    f"{self._where(row.number)}: the price {error}, and the other prices don't "
                    "settle it. Name the decimal mark, '.' or ',', with `init --decimal` or the "
                    "app's `decimal` key."
                ) from None
            except ValueError:
                kind = "Unreadable prices, so these products have none"
                self._problems.add(kind, row.number, f"'{row.text(column)[:30]}'")
                return None
            if found:
                return found
            price = price if found is None else found
        return price

    def _read(self, value: object) -> float | None:
        if isinstance(value, str):
            value = self._read_text(value.strip())
        if value is None:
            return None
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise ValueError(value)
        if not 0 <= value < MAX_PRICE:
            raise ValueError(value)
        return float(value)

    def _read_text(self, text: str) -> float | None:
        if _PLAIN.fullmatch(text):
            return float(text)
        if not text:
            return None
        if (parts := _parts(text)) is None:
            raise ValueError(text)
        amount, currency = parts
        if currency:
            self.currencies[currency] = None
        try:
            return read_number(amount, self.decimal)
        except AmbiguousNumber:
            grouping, decimal = ",." if "," in amount else ".,"
            if currency in _GROUPED_WITH[grouping]:
                return read_number(amount, decimal)
            raise

    @cached_property
    def decimal(self) -> str | None:
        """The file's decimal mark, as its prices show it."""
        if self._named_decimal:
            return self._named_decimal
        texts = (value.strip() for value in self._column_values() if isinstance(value, str))
        return decimal_mark(parts[0] for parts in map(_parts, set(texts)) if parts)
