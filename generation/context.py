"""What authors draw from: the shop, its snapshot, its indexed records and its product types."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from generation.catalog.catalog_index import CatalogIndex, both, either, rows_of, without
from generation.catalog.facts import PRICE
from generation.catalog.glossary import Entry, entries
from generation.catalog.matcher import Found, Matcher
from generation.catalog.product_types import ProductType, find_product_types
from generation.catalog.record_batch import BatchReader
from generation.catalog.traits import Trait, looks_of, traits_of
from generation.draft import ShopperRequest
from generation.draws import Draws, Lottery
from harness.config.bench import Config
from harness.config.generate import GenerateConfig
from harness.errors import BenchError
from harness.product import Product
from harness.progress import Progress
from harness.search.shop import Shop
from harness.snapshot import Census, Snapshot, hash_of_lines
from harness.text import stems
from harness.workers import consumed, meanwhile
from metrics.conditions import Choice, Condition, OfType
from metrics.matching import PriceRange

MOST_DOUBT = 0.15
# The figures that people round a budget to, at any power of ten.
_LEADING_DIGITS = (10, 12, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 75, 80, 90)
_ROUND_FIGURES = [5, *(digits * 10**power for power in range(10) for digits in _LEADING_DIGITS)]


@dataclass(frozen=True)
class GenerationContext:
    shop: Shop
    config: GenerateConfig
    catalog: CatalogIndex
    snapshot: Snapshot
    product_types: list[ProductType]
    # The most turns that an agent gets for one message.
    max_turns: int

    @property
    def language(self) -> str:
        return self.shop.profile.language

    @property
    def currency(self) -> str:
        return self.shop.profile.currency

    @cached_property
    def type_words(self) -> list[tuple[str, tuple[str, ...]]]:
        """For each type, the word that names the thing, and all of its noun's words."""
        namer, nouns = (
            self.catalog.namer,
            (product_type.noun.bare for product_type in self.product_types),
        )
        return [(namer.head(noun), namer.keys(noun)) for noun in nouns]

    @cached_property
    def glossed(self) -> set[ProductType]:
        """The largest type for each glossary entry, since "PC Laptops" are not all laptops."""
        return set({each.entry: each for each in self.product_types[::-1] if each.entry}.values())

    @cached_property
    def unsold(self) -> Lottery[Entry]:
        """Glossary types from departments that the shop has nothing of, under any name."""
        known = [entry for entry in entries() if self.language in entry.nouns]
        sold = {entry.department for entry in known if self.may_sell(entry)}
        unsold = [entry for entry in known if entry.department not in sold]
        return Lottery(unsold, (entry.nouns[self.language].bare for entry in unsold))

    def may_sell(self, entry: Entry) -> bool:
        namer, names = self.catalog.namer, entry.names_in(self.language)
        labels = namer.findable_by(" ".join(self.snapshot.categories))
        return any(
            len(self.catalog.named(name)) or labels.issuperset(namer.keys(name)) for name in names
        )

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.catalog)

    @cached_property
    def sound_types(self) -> list[ProductType]:
        """The types that cases are drawn from: those with few records in doubt."""
        return list(filter(self._is_sound, self.product_types))

    def _is_sound(self, product_type: ProductType) -> bool:
        # Only its categories' members can match, which often settles it after a few tests.
        most = len(product_type.members) * MOST_DOUBT / (1 - MOST_DOUBT) + 1
        if product_type.categories and self.matcher.are_more_unsure_than(
            most, _plain_condition(product_type)
        ):
            return False
        matches, unsure = self.matcher.find([self._of_type(product_type)])
        return len(matches) > 0 and len(unsure) <= MOST_DOUBT * (len(matches) + len(unsure))

    def conditions_of(self, request: ShopperRequest) -> tuple[Condition, ...]:
        """Return the request's conditions, its type first."""
        product_type, namer = request.product_type, self.catalog.namer
        if product_type is None:
            return (*([OfType(noun=request.unsold)] if request.unsold else []), *request.wishes)
        if not request.reference:
            return self._of_type(product_type), *request.wishes
        # A name means whatever bears it. "The Alder laptop" may be filed with other laptops.
        head = namer.head(request.noun)
        said = [word for word in request.reference.split() if namer.keys(word)[-1:] == (head,)]
        nouns = [OfType(noun=word.lower(), categories=product_type.categories) for word in said]
        return *nouns[:1], *request.wishes

    def find(self, request: ShopperRequest) -> Found:
        return self.matcher.find(self.conditions_of(request))

    def has_more_than(self, most: int, request: ShopperRequest) -> bool:
        return self.matcher.are_more_than(most, self.conditions_of(request))

    def prices_of(self, request: ShopperRequest) -> NDArray[np.float64]:
        """Return the known prices of the records that may match, in ascending order."""
        prices = self.catalog.prices[self.find(request).possible]
        return np.sort(prices[prices > 0])

    def shows(self, field: str) -> bool:
        """Whether a case may rest on the field: the agent sees it, and it holds still."""
        visible = self.shop.config.attributes
        return (visible is None or field in visible) and field not in self.config.volatile_fields

    @cached_property
    def traits_of(self) -> Callable[[Product], list[Trait]]:
        return lru_cache(maxsize=2_000)(self._traits_of)

    def _traits_of(self, product: Product) -> list[Trait]:
        return traits_of(product, self._shown_of(product), self.catalog.namer.is_english)

    def looks_of(self, product: Product) -> Iterator[Choice]:
        return looks_of(product, self._shown_of(product), self.catalog.namer.is_english)

    def _shown_of(self, product: Product) -> set[str]:
        return set(filter(self.shows, ("name", *product.attributes)))

    def any_type(
        self, draws: Draws, key: Hashable = None, suits: Callable[[ProductType], object] = bool
    ) -> ProductType | None:
        """Draw one of the sound types that suit, each equally likely. `key` names that test."""
        if key not in self._type_lotteries:
            suiting = list(filter(suits, self.sound_types))
            self._type_lotteries[key] = Lottery(suiting, (each.noun.bare for each in suiting))
        return draws.draw(lottery) if (lottery := self._type_lotteries[key]) else None

    def record_on(self, draws: Draws, product_type: ProductType | None) -> Product:
        """Draw a record that is surely of the type or, for None, one of no sound type."""
        return self.catalog.product(draws.draw(self._records_of(product_type)))

    def size_of(self, product_type: ProductType | None) -> int:
        return len(self._records_of(product_type))

    def any_record(self, draws: Draws) -> tuple[ProductType | None, Product]:
        """Draw a type and a record of it, or sometimes an untyped record."""
        untyped = len(self._records_of(None)) / self.snapshot.record_count
        product_type = None if draws.chance(untyped**2) else self.any_type(draws)
        return product_type, self.record_on(draws, product_type)

    @cached_property
    def _type_lotteries(self) -> dict[Hashable, Lottery[ProductType]]:
        return {}

    @cached_property
    def _records_of(self) -> Callable[[ProductType | None], Lottery[int]]:
        def lottery(product_type: ProductType | None) -> Lottery[int]:
            if product_type:
                rows = self.find(ShopperRequest(product_type)).matches.tolist()
            else:
                typed = either(self.find(ShopperRequest(each)).matches for each in self.sound_types)
                rows = without(self.catalog.everything, typed).tolist()
            return Lottery(array("i", rows), map(self.matcher.ids.__getitem__, rows))

        return cache(lottery)

    @cached_property
    def _of_type(self) -> Callable[[ProductType], OfType]:
        return cache(self._type_condition)

    def _type_condition(self, product_type: ProductType) -> OfType:
        """Lists by id only the doubtful records that their own fields don't give away."""
        condition = _plain_condition(product_type)
        found = self.matcher.find([condition])
        doubted = either(
            [
                both(product_type.impostors, found.matches),
                without(product_type.strays, found.possible),
            ]
        )
        return condition.model_copy(update={"unsure_ids": tuple(self.matcher.ids_of(doubted))})

    def broadest_type(self, product_id: str) -> ProductType | None:
        product_type: ProductType | None = self._broadest_types[self.catalog.row_of[product_id]]
        return product_type

    @cached_property
    def _broadest_types(self) -> NDArray[np.object_]:
        by_row = np.full(len(self.catalog.names), None)
        for product_type in reversed(self.product_types):
            by_row[product_type.members] = product_type
        return by_row

    def brand_named(self, text: str) -> str | None:
        return self._brands.get(stems(text))

    @cached_property
    def _brands(self) -> dict[tuple[str, ...], str]:
        return {stems(brand): brand for brand in sorted(self.snapshot.brands)}

    def budget_for(
        self, draws: Draws, request: ShopperRequest, price: float | None, shape: str
    ) -> PriceRange | None:
        """Round bounds near a record's price, which shut out some of what is on topic.

        `shape` is "under" or "between". No record sits on a bound, where "under 50" and "up to 50"
        would differ.
        """
        if not price or not self.shows(PRICE):
            return None
        prices = self.prices_of(request)
        near = np.array(round_figures(price / 2.5, price * 2.5))
        is_unused = np.searchsorted(prices, near) == np.searchsorted(prices, near, side="right")
        figures = near[is_unused].tolist()
        above = [figure for figure in figures if figure > price][:3]
        below = [figure for figure in figures if figure < price][-4:]
        if not above or (shape == "between" and not below):
            return None
        budget = PriceRange(
            min=draws.pick(below) if shape == "between" else None, max=draws.pick(above)
        )
        return None if all(map(budget.holds, prices[[0, -1]])) else budget


def _plain_condition(product_type: ProductType) -> OfType:
    return OfType(
        noun=product_type.noun.bare,
        categories=product_type.categories,
        called=product_type.called,
        marks=tuple(sorted(product_type.marks)),
    )


def round_figures(low: float, high: float) -> list[int]:
    return _ROUND_FIGURES[bisect_left(_ROUND_FIGURES, low) : bisect_right(_ROUND_FIGURES, high)]


@contextmanager
def open_context(
    shop: Shop, config: Config, seed: int, progress: Progress
) -> Iterator[GenerationContext]:
    with TemporaryFile() as spool, TemporaryFile() as text_spool:
        catalog, census = CatalogIndex(shop.profile, spool, text_spool), Census()
        tally = progress.start("snapshot", shop.backend.count())
        with closing(shop.backend.map_batches(BatchReader(shop.config.language, seed))) as batches:
            for lines, batch in batches:
                catalog.add(lines, batch)
                census.add(batch.counted)
                tally.done += len(batch.ids)
        if not catalog.row_of:
            raise BenchError(f"The index of app '{shop.name}' is empty. Add its products.")
        hash_of = partial(hash_of_lines, volatile_fields=config.generate.volatile_fields)
        with meanwhile(partial(consumed, hash_of), catalog.lines()) as hashing:
            pool = rows_of(map(catalog.row_of.__getitem__, census.pool))
            product_types = find_product_types(catalog, pool)
            snapshot = census.snapshot(hashing.result(), shop.backend.updated_at())
        yield GenerationContext(
            shop, config.generate, catalog, snapshot, product_types, config.run.max_turns
        )
