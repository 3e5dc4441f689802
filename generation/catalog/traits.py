"""What a shopper might ask a product to be, besides its type, brand and price, as conditions."""

from collections.abc import Collection, Iterator

from generation.catalog.facts import answer, is_askable
from generation.catalog.features import features_in, is_chosen_by_looks
from harness.product import Product
from harness.text import words
from metrics.conditions import Choice, Flag, Number, Words
from metrics.product_names import name_parts
from metrics.product_values import (
    COLOUR,
    COLOURS,
    MEASURED_IN_NAMES,
    is_colour,
    is_colour_field,
    is_number,
    may_be_measured,
    number_of,
    options_of,
)

Trait = Choice | Flag | Number | Words

# A seller always mentions these, so a record that doesn't is no match. Not so "portable".
_ALWAYS_STATED = frozenset(
    {"wireless", "cordless", "bluetooth", "noise-cancelling", "noise-canceling", "mechanical"}
    | {"curved", "bagless", "refurbished", "touch-screen", "programmable", "rechargeable"}
)
_LONGEST_OPTION = 2


def traits_of(product: Product, fields: Collection[str], is_english: bool) -> list[Trait]:
    """Return what is true of the product, from `fields` of its record. "name" is one of them."""
    traits: list[Trait] = []
    for field in filter(is_askable, product.attributes):
        if field in fields:
            traits += _from_field(product, field, is_english)
    if is_english and "name" in fields:
        traits += _from_name(product)
    return traits


def looks_of(product: Product, fields: Collection[str], is_english: bool) -> Iterator[Choice]:
    """Yield the colours and materials among its `traits_of`."""
    for field in filter(is_askable, product.attributes):
        if field in fields and (is_colour_field(field) or field == "material"):
            traits = _from_field(product, field, is_english)
            yield from (trait for trait in traits if isinstance(trait, Choice))
    if is_english and "name" in fields:
        yield from _colours_in_name(product)


def _from_field(product: Product, field: str, is_english: bool) -> Iterator[Trait]:
    value = product.attributes[field]
    if isinstance(value, bool):
        yield from [Flag(field=field, value=True)] if value else []
    elif is_number(value):
        if number := number_of(product, field):
            yield Number(field=field, min=number, max=number)
    elif is_english and is_colour_field(field):
        yield from _colours(product, field)
    elif isinstance(value, list) or answer(product, field) is not None:
        for option in options_of(product, field):
            if len(words(option)) <= _LONGEST_OPTION and option.replace(" ", "").isalnum():
                yield Choice(field=field, value=option)


def _from_name(product: Product) -> Iterator[Trait]:
    stated = product.attributes
    if may_be_measured(product.name):
        for field in MEASURED_IN_NAMES:
            if (number := number_of(product, field)) and number not in stated.values():
                yield Number(field=field, min=number, max=number)
    yield from _colours_in_name(product)
    for word in features_in(name_parts(product.name, product.brand).title):
        if word in _ALWAYS_STATED and not any(value is True for value in _flags(product, word)):
            yield Words(value=word)


def _colours_in_name(product: Product) -> Iterator[Choice]:
    if not any(map(is_colour_field, product.attributes)) and is_chosen_by_looks(product):
        yield from _colours(product, COLOUR)


def _flags(product: Product, word: str) -> Iterator[object]:
    return (value for key, value in product.attributes.items() if words(key) == words(word))


def _colours(product: Product, field: str) -> Iterator[Choice]:
    options = options_of(product, field)
    for colour in dict.fromkeys(word for option in options for word in words(option)):
        if colour in COLOURS and any(is_colour(option, colour) for option in options):
            yield Choice(field=field, value=colour)
