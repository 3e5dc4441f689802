"""What a case asks of a record, and whether the record meets it, fails it or is unsure.

Each test reads one record and nothing else of the catalog. So a reply is scored with no catalog
at hand, and a case's truth can be counted again on a newer one.
"""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from harness.product import Paths, Product, ShopProfile
from harness.search.base import filter_value
from harness.text import fold, stems, terms
from metrics.base import Expected
from metrics.matching import (
    Constraints,
    PriceRange,
    by_paths,
    fits,
    has_keyword,
    has_phrase,
    in_category,
)
from metrics.measures import UNITS, Quantity, quantities_in, stated_quantities
from metrics.product_names import Namer, name_parts
from metrics.product_values import (
    COLOURS,
    is_colour,
    is_colour_field,
    number_of,
    options_of,
    price_span,
)

# A record with one word of a group may well have what another of them names.
_RELATED_WORDS = (
    ("wireless", "bluetooth", "cordless", "wifi", "rf"),
    ("refurbished", "renewed", "pre-owned", "open-box"),
    ("noise-cancelling", "noise-canceling", "noise cancellation", "noise reduction"),
    ("touch-screen", "touch", "multitouch"),
)
_CLAUSE_BREAK = re.compile(r"[.,;:!]\s")
_DOUBT = re.compile(r"\b(not?|non|without|than|unlike|your|optional|also|separately)\b", re.I)
# As shares of what was asked for. A 15.6-inch screen may do for "15 inch".
_SAME_MEASURE, _NEAR_MEASURE = 0.005, 0.06

Text = Annotated[str, Field(min_length=1)]
namer_for = cache(Namer)


class _Condition(Expected):
    @abstractmethod
    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        """Return True if the record meets it, False if it fails it, and None if it doesn't tell."""

    def to_json(self) -> dict[str, Any]:
        stated = self.model_dump(mode="json", exclude_defaults=True)
        whole = {key: int(v) for key, v in stated.items() if isinstance(v, float) and v % 1 == 0}
        return {"kind": self.model_dump(include={"kind"})["kind"], **stated, **whole}


class OfType(_Condition):
    """Filed as the type, and named like it. Where filing and name disagree, it is unsure."""

    kind: Literal["type"] = "type"
    noun: Text
    # With none, the name alone decides.
    categories: tuple[Text, ...] = ()
    # Where most names say what they are: the type's own word, then its usual synonyms.
    called: tuple[str, ...] = ()
    # Words that nearly every member's text has: the "ice cream" of an ice cream maker.
    marks: tuple[str, ...] = ()
    # Records that only the rest of the catalog puts in doubt, such as by a far lower price.
    unsure_ids: tuple[str, ...] = ()

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        if product.id in self.unsure_ids:
            return None
        namer = namer_for(shop.language)
        title, _, extras = name_parts(product.name, product.brand)
        if _is_filed(product.category_paths, self.categories):
            return self._is_named_alike(product, title, namer) or None
        keys, head = set(namer.keys(self.noun)), namer.head(self.noun)
        if namer.is_a(title, self.noun) and keys <= namer.findable_by(product.name):
            is_filed = any(in_category(product, label, shop) for label in self.categories)
            return is_filed or not self.categories or None
        may_be = any(namer.head(part) == head for part in (title, *extras)) or (
            not self.categories
            and head in namer.findable_by(title)
            # A "power bank battery" is a power bank, though a "kettle descaler" is no kettle.
            and (not namer.is_accessory(title) or (len(keys) > 1 and has_phrase(title, self.noun)))
        )
        return None if may_be and has_own_words(product, keys, namer) else False

    def _is_named_alike(self, product: Product, title: str, namer: Namer) -> bool:
        is_accessory = namer.is_accessory(title)
        if not self.called:
            return not is_accessory or namer.is_accessory(self.noun)
        is_named = namer.head(title) in self.called or (
            not is_accessory and self.called[0] in namer.findable_by(title)
        )
        return is_named and has_own_words(product, self.marks, namer)


@lru_cache(maxsize=1 << 14)
def _is_filed(paths: Paths, categories: tuple[str, ...]) -> bool:
    return any(by_paths(paths, label, None) for label in categories)


class Brand(_Condition):
    kind: Literal["brand"] = "brand"
    value: Text
    negated: bool = False

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        verdict = same_brand(product.brand, self.value)
        namer, title = namer_for(shop.language), name_parts(product.name, product.brand).title
        is_named = not verdict and has_phrase(title, self.value)
        if is_named and namer.findable_by(title).issuperset(namer.keys(self.value) or ("",)):
            verdict = product.brand is None or None
        return None if verdict is None else verdict != self.negated


@lru_cache(maxsize=1 << 16)
def same_brand(label: str | None, brand: str) -> bool | None:
    """None for no label, and for one that holds the other, as "Sony Mobile" holds "Sony"."""
    if label is None:
        return None
    if ("".join(stems(label)) or label) == ("".join(stems(brand)) or brand):
        return True
    return None if has_phrase(label, brand) or has_phrase(brand, label) else False


class Price(_Condition, PriceRange):
    kind: Literal["price"] = "price"

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        if (span := price_span(product)) is None:
            return None
        if self.is_exceeded_by(span[0]) or span[1] < (self.min or 0):
            return False
        return all(map(self.holds, span)) or None


class Number(_Condition, PriceRange):
    """A measurement, from a field or else from the name. Bounds are included."""

    kind: Literal["number"] = "number"
    field: Text

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        value = number_of(product, self.field)
        return None if value is None else self.holds(value)


class Measure(_Condition):
    """An exact measurement, in any unit. The description counts where no field gives one."""

    kind: Literal["measure"] = "measure"
    value: float = Field(gt=0)
    unit: str = Field(pattern=f"^({'|'.join(UNITS)})$")

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        stated = self._gaps(stated_quantities(product))
        if stated and min(stated) < _SAME_MEASURE:
            return True
        described = self._gaps(each for each, _ in quantities_in(product.description))
        if not stated and described and max(described) < _SAME_MEASURE:
            return True
        return False if min((*stated, *described), default=0) > _NEAR_MEASURE else None

    def _gaps(self, quantities: Iterable[Quantity]) -> list[float]:
        ratios = (each.ratio_to(Quantity(self.value, self.unit)) for each in quantities)
        return [abs(ratio - 1) for ratio in ratios if ratio]


class Flag(_Condition):
    kind: Literal["flag"] = "flag"
    field: Text
    value: bool

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        stated = product.attributes.get(self.field)
        if not isinstance(stated, bool):
            return None
        if not stated and has_phrase(product.name, self.field.replace("_", " ")):
            return None
        return stated == self.value


class Choice(_Condition):
    """A colour, material, size or the like. A record may offer several."""

    kind: Literal["choice"] = "choice"
    field: Text
    value: Text
    negated: bool = False

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        is_basic = is_colour_field(self.field) and self.value in COLOURS
        same = is_colour if is_basic else _is_option
        verdicts = {same(option, self.value) for option in options_of(product, self.field)}
        if verdicts == {False}:
            return None if self._is_mentioned(product) else self.negated
        if self.negated:
            return False if verdicts == {True} else None
        return True in verdicts or None

    @property
    def is_word(self) -> bool:
        """False for a size such as "M" or "10", which is in many a text by chance."""
        return len(self.value) > 2 and self.value[0].isalpha()

    def _is_mentioned(self, product: Product) -> bool:
        text = f"{product.name} {product.description}"
        return self.is_word and fold(self.value) in fold(text) and has_phrase(text, self.value)


@lru_cache(maxsize=1 << 14)
def _is_option(option: str, wanted: str) -> bool | None:
    """None for "Steel" beside "Stainless Steel", and for "M" beside "Medium"."""
    if filter_value(option) == filter_value(wanted):
        return True
    short, long = sorted((fold(option), fold(wanted)), key=len)
    is_initial = len(short) <= 2 and long.isalpha() and long.startswith(short) and len(long) > 3
    return None if is_initial or not terms(option).isdisjoint(terms(wanted)) else False


class Words(_Condition):
    """In the name or a field. In the description alone, they may be about something else."""

    kind: Literal["words"] = "words"
    value: Text
    # Whether the description will do, as it does for a feature such as "cordless".
    described: bool = False

    @property
    def related(self) -> tuple[str, ...]:
        """A record with none of these phrases fails."""
        return _related(self.value)

    def test(self, product: Product, shop: ShopProfile) -> bool | None:
        if not any(has_keyword(product, word) for word in self.related):
            return False
        stated = (
            key.replace("_", " ") if value is True else str(value)
            for key, value in product.attributes.items()
            if value and "://" not in str(value)
        )
        told = _CLAUSE_BREAK.split(product.description) if self.described else ()
        texts = (product.name, product.brand or "", *stated, *filterfalse(_DOUBT.search, told))
        return any(has_phrase(text, self.value) for text in texts) or None


@lru_cache(maxsize=1024)
def _related(phrase: str) -> tuple[str, ...]:
    return next((group for group in _RELATED_WORDS if fold(phrase) in group), (phrase,))


class Named(_Condition):
    """The words by which a shopper picks out one product, all in its brand or name."""

    kind: Literal["name"] = "name"
    value: Text

    def test(self, product: Product, shop: ShopProfile) -> bool:
        namer = namer_for(shop.language)
        said = namer.findable_by(f"{product.brand or ''} {product.name}")
        return said.issuperset(namer.keys(self.value))


Condition = Annotated[
    OfType | Brand | Price | Number | Measure | Flag | Choice | Words | Named,
    Field(discriminator="kind"),
]


def meets(product: Product, conditions: Iterable[Condition], shop: ShopProfile) -> bool | None:
    """Return True if the record meets all, False if it fails any, and otherwise None: unsure."""
    verdicts = {condition.test(product, shop) for condition in conditions}
    return False if False in verdicts else None if None in verdicts else True


class Conditional(Expected):
    # What a product must meet. They let the truth be counted again on another catalog.
    conditions: tuple[Condition, ...] = ()
    # Products that a person added. Each matches whenever its price allows.
    added_ids: tuple[Text, ...] = ()
    # Products that a person ruled out.
    removed_ids: tuple[Text, ...] = ()

    def admits(self, product: Product, shop: ShopProfile) -> bool | None:
        """Return whether the record meets the conditions, as corrected."""
        if product.id in self.removed_ids:
            return False
        if product.id in self.added_ids:
            return meets(product, (c for c in self.conditions if isinstance(c, Price)), shop)
        return meets(product, self.conditions, shop)


class ProductRequest(Constraints, Conditional):
    """Conditions, beside the plainer keys that classic scoring and hand-written cases use."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        """An edit to the plain keys alone would be ignored."""
        summary = constraints_of(self.conditions) if self.conditions else self
        for key in Constraints.model_fields:
            if getattr(self, key) != getattr(summary, key):
                raise ValueError(
                    f"{key} disagrees with conditions. Change both, or remove conditions"
                )
        return self


def fit(product: Product, expected: ProductRequest, shop: ShopProfile) -> bool | None:
    """Return whether the record is what the case asks for. Only conditions can be unsure."""
    if expected.conditions:
        return expected.admits(product, shop)
    if product.id in expected.added_ids:
        return expected.price_range.holds(product.price)
    return product.id not in expected.removed_ids and fits(product, expected, shop)


def constraints_of(conditions: Iterable[Condition]) -> Constraints:
    """Return as much of the conditions as the plain keys can say."""
    categories: tuple[str, ...] = ()
    brands, keywords, budget = [], [], PriceRange()
    for condition in conditions:
        match condition:
            case OfType(categories=()):
                keywords.append(condition.noun)
            case OfType():
                categories = condition.categories
            case Brand(negated=False):
                brands.append(condition.value)
            case Price():
                budget = PriceRange(min=condition.min, max=condition.max)
            case Choice(negated=False) | Words() | Named():
                keywords.append(condition.value)
            case Flag(value=True):
                keywords.append(condition.field.replace("_", " "))
    return Constraints(
        should_contain_categories=categories,
        should_contain_brands=tuple(brands),
        keywords_in_results=tuple(dict.fromkeys(keywords)),
        price_range=budget,
    )


def own_words(product: Product, namer: Namer) -> set[str]:
    return namer.findable_by(f"{product.name} {product.description}")


def has_own_words(product: Product, keys: Collection[str], namer: Namer) -> bool:
    """Whether `own_words` has them all. The name often settles it, and is far shorter."""
    lacking = set(keys) - namer.findable_by(product.name) if keys else None
    return not lacking or lacking <= namer.findable_by(product.description)
