"""Which of a record's fields a shopper would ask about, and the answer that the record gives."""

import re
from functools import cache

from harness.product import Product
from harness.text import stems

PRICE = "price"
Answer = bool | int | float | str

# Columns for the shop's own use.
_BACK_OFFICE = frozenset(
    stems("""
    id sku upc ean gtin isbn asin mpn barcode code handle slug url link image img thumbnail photo
    date created updated timestamp popularity rank score position published visibility visible
    featured status tax taxable cost margin price range inventory quantity qty count type tag
    category seo meta google variant option parent class backorder download sold allow purchase
    note title name description summary keyword vendor supplier gift compatible requires gender
    currency locale language button upsell sale grouped external motion fulfillment unit
    """)
)
_UNITS = {
    **{
        unit: unit for unit in ("cm", "mm", "kg", "lbs", "grams", "ml", "sq ft", "inches", "liters")
    },
    "in": "inches", "g": "grams", "oz": "ounces", "mah": "mAh", "gb": "GB",
}
_UNIT_SUFFIX = re.compile(rf"(.+) ({'|'.join(_UNITS)})")
_ACRONYM = re.compile(r"\b(dpi|gps|oled|led|usb|ram|hdmi)\b")
_MOST_VALUE_WORDS = 3


@cache
def label_of(key: str) -> str:
    """ "warrantyYears" and "Warranty_Years" are both "warranty years"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", key))).lower()


def as_said(key: str) -> tuple[str, str]:
    """A field's name and its unit: "width_cm" is ("width", "cm")."""
    label = _ACRONYM.sub(lambda found: found[0].upper(), label_of(key))
    measured = _UNIT_SUFFIX.fullmatch(label)
    return (measured[1], _UNITS[measured[2]]) if measured else (label, "")


def askable_fields(product: Product) -> list[str]:
    return [
        key for key in product.attributes if _is_askable(key) and answer(product, key) is not None
    ]


def answer(product: Product, fact: str) -> Answer | None:
    """None unless the record has one short, definite value."""
    value = product.price if fact == PRICE else product.attributes.get(fact)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return value if value > 0 else None
    if not isinstance(value, str) or not re.fullmatch(r"[\w .'-]{2,30}|\d", value):
        return None
    vague = value.lower() in ("0", "none", "na", "unknown", "other", "default title", "multi")
    return None if vague or len(value.split()) > _MOST_VALUE_WORDS else value


@cache
def _is_askable(key: str) -> bool:
    label = label_of(key)
    plain_words = label.replace(" ", "").isalpha() and len(label.split()) <= 3
    return plain_words and label != "stock" and _BACK_OFFICE.isdisjoint(stems(label))
