"""Adding conditions to a request: each true of one record, and each ruling another out."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from generation.catalog.facts import PRICE, label_of
from generation.catalog.product_types import ProductType, rests_on_filing
from generation.clauses import measure_of
from generation.context import GenerationContext
from generation.draft import ShopperRequest
from generation.draws import Draws
from harness.product import Product
from harness.text import stems
from metrics.conditions import Brand, Choice, Condition, Number, Words
from metrics.selection import Extreme

CHEAPEST = Extreme(field=PRICE, order="lowest")
DEAREST = Extreme(field=PRICE, order="highest")
# Left to chance, these would be in most requests.
_ANY_PRODUCT_HAS = frozenset({"rating", "stock", "shipping", "warranty"})


def type_with(context: GenerationContext, draws: Draws, fewest: int) -> ProductType | None:
    """Draw a type that has at least so many records, and whose records say that they are of it."""

    def suits(each: ProductType) -> bool:
        is_large = context.size_of(each) >= fewest
        return is_large and not rests_on_filing(context.catalog, each, context.product_types)

    return context.any_type(draws, fewest, suits)


def narrowed(
    context: GenerationContext,
    draws: Draws,
    request: ShopperRequest,
    source: Product,
    count: int,
    allowed: Callable[[Condition], bool] = bool,
    fewest: int = 1,
) -> ShopperRequest:
    """Return the request with up to `count` more conditions, and `fewest` matches at least."""
    wanted = len(request.wishes) + count
    for wish in draws.shuffled(list(_true_of(context, draws, request, source))):
        if len(request.wishes) == wanted:
            break
        if not allowed(wish) or _topic(wish) in map(_topic, request.wishes):
            continue
        before, after = context.find(request), context.find(tighter := request.adding(wish))
        rules_out = sum(map(len, after)) < len(before.matches)
        is_clear = len(after.matches) >= max(fewest, 2 * len(after.unsure))
        if rules_out and is_clear and context.catalog.row_of[source.id] in after.matches:
            request = tighter
    return request


def with_budget(
    context: GenerationContext, draws: Draws, request: ShopperRequest, source: Product
) -> ShopperRequest:
    """Return the request with a budget that admits the source, if one would rule anything out."""
    shape = "between" if draws.chance(0.15) else "under"
    budget = context.budget_for(draws, request, source.price, shape)
    return replace(request, budget=budget) if budget else request


def brand_of(context: GenerationContext, source: Product, noun: str) -> str | None:
    """Return the record's brand, unless the agent can't see it or the noun says it already."""
    is_seen = context.shows("brand") or context.shows("name")
    is_new = source.brand and set(stems(source.brand)).isdisjoint(stems(noun))
    return source.brand if is_seen and is_new else None


def departments_of(product: Product) -> set[str]:
    """Return the top level of the product's categories, or none where they have one level."""
    return {path[0] for path in product.category_paths[:1] if len(path) > 1}


def is_new_to(wish: Condition, noun: str) -> bool:
    """False for "wireless", said of a "wireless mouse"."""
    return not isinstance(wish, Words | Choice) or set(stems(wish.value)).isdisjoint(stems(noun))


def is_asked_exactly(number: Number) -> bool:
    """True for a "4-slice" toaster, and False for a "20.6 cu ft" freezer."""
    value = number.min or 0
    return bool(measure_of(number.field).exact) and (
        value < 3 or value % 1 == 0 or "inch" in number.field
    )


def as_threshold(number: Number, draws: Draws) -> Number | None:
    """Return a bound that the exact figure is within, as a shopper would round it."""
    value, measure = number.min or 0, measure_of(number.field)
    if "rating" in label_of(number.field):
        least = 4.5 if 4.5 <= value < 5 else 4
        return Number(field=number.field, min=least) if least <= value <= 5 else None
    if measure.less and draws.chance(0.3):
        return Number(field=number.field, max=math.ceil(value))
    return Number(field=number.field, min=math.floor(value) if value > 3 else value)


def _true_of(
    context: GenerationContext, draws: Draws, request: ShopperRequest, source: Product
) -> Iterator[Condition]:
    """Conditions that the source may meet. Negations are taken from another record."""
    other = context.record_on(draws, request.product_type)
    if draws.chance(0.75):
        if brand := brand_of(context, source, request.noun):
            yield Brand(value=brand)
    elif brand := brand_of(context, other, request.noun):
        yield Brand(value=brand, negated=True)
    for trait in context.traits_of(source):
        if not _ANY_PRODUCT_HAS.isdisjoint(stems(label_of(_topic(trait)))) and draws.chance(0.65):
            continue
        if isinstance(trait, Number) and not (is_asked_exactly(trait) and draws.chance(0.2)):
            yield from filter(None, [as_threshold(trait, draws)])
        elif is_new_to(trait, request.noun):
            yield trait
    for look in context.looks_of(other) if draws.chance(0.5) else ():
        yield Choice(field=look.field, value=look.value, negated=True)


def _topic(wish: Condition) -> str:
    """A request has one condition on each."""
    return str(vars(wish).get("field", wish.kind))
