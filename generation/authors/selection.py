"""Selection cases: stacked conditions, an extreme, every match, and a basket of two."""

from dataclasses import replace

import numpy as np

from generation.authors.narrowing import (
    CHEAPEST,
    DEAREST,
    brand_of,
    departments_of,
    narrowed,
    type_with,
    with_budget,
)
from generation.authors.wording import Voice
from generation.catalog.facts import PRICE
from generation.catalog.product_types import ProductType
from generation.clauses import measure_of
from generation.context import GenerationContext, round_figures
from generation.draft import (
    BASKET,
    EVERY,
    EXTREME,
    HARD,
    MEDIUM,
    SELECTION,
    STACKED,
    Draft,
    ShopperRequest,
)
from generation.draws import Draws
from generation.truth.counting import MOST_LISTED
from harness.product import Product
from metrics.conditions import Number
from metrics.selection import Extreme, Want

# With fewer records than this, one page of hits shows the whole type.
FEWEST_OF_A_TYPE = 11
_FEWEST_STACKED = 3
_FEWEST_LISTED = 3
# Two conditions seldom make a short list of so many, so it starts from one brand's.
_TOO_MANY_TO_NARROW = 100 * MOST_LISTED
# The cheapest of one or two is no choice.
FEWEST_RIVALS = 3
# A basket's total may admit at most this share of the pairs.
_MOST_PAIRS = 0.3
_PARTNERS_TRIED = 12


def draft_selection(context: GenerationContext, draws: Draws, probe: str) -> Draft | None:
    if (product_type := type_with(context, draws, FEWEST_OF_A_TYPE)) is None:
        return None
    source = context.record_on(draws, product_type)
    drafters = {STACKED: _stacked, EXTREME: _extreme, EVERY: _every, BASKET: _basket}
    return drafters[probe](context, draws, ShopperRequest(product_type), source)


def extreme_for(context: GenerationContext, draws: Draws, source: Product) -> Extreme | None:
    """Draw the cheapest, the dearest, or the most of something that the source has a figure for."""
    traits = context.traits_of(source)
    fields = [t.field for t in traits if isinstance(t, Number) and measure_of(t.field).most]
    if fields and (draws.chance(0.3) or not context.shows(PRICE)):
        return Extreme(field=draws.pick(fields), order="highest")
    return (DEAREST if draws.chance(0.1) else CHEAPEST) if context.shows(PRICE) else None


def _stacked(
    context: GenerationContext, draws: Draws, request: ShopperRequest, source: Product
) -> Draft | None:
    request = narrowed(context, draws, request, source, draws.between(2, 4))
    if len(request.wishes) + 1 >= _FEWEST_STACKED:
        request = with_budget(context, draws, request, source)
    if len(request.wishes) < _FEWEST_STACKED:
        return None
    return _draft(context, draws, STACKED, "some", request)


def _extreme(
    context: GenerationContext, draws: Draws, request: ShopperRequest, source: Product
) -> Draft | None:
    if (extreme := extreme_for(context, draws, source)) is None:
        return None
    request = narrowed(
        context,
        draws,
        request,
        source,
        draws.between(1, 2),
        lambda wish: getattr(wish, "field", None) != extreme.field,
        FEWEST_RIVALS,
    )
    if extreme.field != PRICE:
        request = with_budget(context, draws, request, source)
    if not request.wishes or len(context.find(request).matches) < FEWEST_RIVALS:
        return None
    return _draft(context, draws, EXTREME, "one", replace(request, extreme=extreme))


def _every(
    context: GenerationContext, draws: Draws, request: ShopperRequest, source: Product
) -> Draft | None:
    size, brand = context.size_of(request.product_type), brand_of(context, source, request.noun)
    if size > _TOO_MANY_TO_NARROW and brand:
        branded = replace(request, brand=brand)
        request = branded if len(context.find(branded).possible) < size else request
    request = narrowed(context, draws, request, source, draws.between(1, 2), fewest=_FEWEST_LISTED)
    if draws.chance(0.6):
        request = with_budget(context, draws, request, source)
    matches, unsure = context.find(request)
    is_a_list = _FEWEST_LISTED <= len(matches) <= MOST_LISTED and 4 * len(unsure) <= len(matches)
    return _draft(context, draws, EVERY, "all", request) if request.wishes and is_a_list else None


def _basket(
    context: GenerationContext, draws: Draws, request: ShopperRequest, source: Product
) -> Draft | None:
    partner = _partner(context, draws, request, source) if context.shows(PRICE) else None
    if partner is None:
        return None
    items = [
        narrowed(context, draws, item, record, 1, fewest=FEWEST_RIVALS)
        for item, record in ((request, source), (ShopperRequest(partner[0]), partner[1]))
    ]
    if not all(item.wishes for item in items):
        return None
    first, second = (context.prices_of(item)[:500] for item in items)
    if not len(first) or not len(second):
        return None
    totals = np.add.outer(first, second)
    figures = round_figures(totals.min() + 0.01, totals.min() * 1.3)
    if not figures or figures[0] in totals.round(2) or (totals <= figures[0]).mean() > _MOST_PAIRS:
        return None
    if draws.chance(0.5):
        items = [replace(item, extreme=CHEAPEST) for item in items]
    query = Voice(draws, "en", context.shop.profile).basket(items, figures[0])
    draft = Draft(SELECTION, query, items[0], context.language, HARD, BASKET, want="one")
    return replace(draft, second=items[1], total_max=figures[0])


def _partner(
    context: GenerationContext, draws: Draws, request: ShopperRequest, source: Product
) -> tuple[ProductType, Product] | None:
    """Another type that the same shopper might buy: of the same department, at a like price."""
    namer, departments = context.catalog.namer, departments_of(source)
    for _ in range(_PARTNERS_TRIED):
        product_type = type_with(context, draws, FEWEST_OF_A_TYPE)
        if product_type and namer.head(product_type.noun.bare) != namer.head(request.noun):
            other = context.record_on(draws, product_type)
            is_alike = other.price and source.price and 0.1 < other.price / source.price < 10
            if is_alike and departments == departments_of(other):
                return product_type, other
    return None


def _draft(
    context: GenerationContext, draws: Draws, probe: str, want: Want, request: ShopperRequest
) -> Draft:
    query = Voice(draws, "en", context.shop.profile).selection(request, want)
    difficulty = HARD if len(request.wishes) + (want != "some") > _FEWEST_STACKED else MEDIUM
    return Draft(SELECTION, query, request, context.language, difficulty, probe, want=want)
