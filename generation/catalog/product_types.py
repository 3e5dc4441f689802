"""The product types that a shopper could ask for, and the records that are a fair answer.

A shop's categories are written for browsing. Some are no type at all ("Audio", "Sale"), some
have accessories beneath them, and some leave out products that plainly belong. Each type's
records are checked against their own names, and those still in doubt are listed with the type.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from generation.catalog.catalog_index import (
    CatalogIndex,
    Rows,
    among,
    both,
    either,
    rows_of,
    spread,
    without,
)
from generation.catalog.glossary import Entry, Noun, entries, look_up
from generation.catalog.goods import is_aisle, is_known_word, is_thing
from generation.catalog.naming import is_plural, uncapitalised
from generation.catalog.taxonomy import Taxonomy, is_vague, types_in
from harness.text import stems
from metrics.conditions import has_own_words, own_words
from metrics.product_names import ACCESSORIES, plain, without_pack_size
from metrics.product_values import COLOURS

# The share of a category's names that must bear out a type which its label leaves in doubt.
_BORNE_OUT = 0.6
_MOST_DOUBT = 0.5
_NAMES_READ = 200
_TEXTS_READ = 40
_USUAL_SYNONYM = 0.1
# Something this much cheaper than a type's usual price, and not named as one, only goes with it.
_FAR_CHEAPER = 1 / 8
# The fewest members that a type needs, by the catalog's size.
_FEWEST = {1000: 5, 100: 2, 0: 1}


@dataclass(frozen=True, eq=False)
class ProductType:
    noun: Noun
    entry: Entry | None
    # What makes a record a member: one of these categories or, without any, the noun as a keyword.
    categories: tuple[str, ...]
    members: Rows
    # Members that seem to be something else, and outsiders that seem to belong.
    impostors: Rows
    strays: Rows
    # Where most members' names say what they are: the type's own word, then its usual synonyms.
    called: tuple[str, ...] = ()
    # The type's other words that most members' text has: the "ice cream" of an ice cream maker.
    marks: frozenset[str] = frozenset()

    @property
    def doubt(self) -> float:
        return (len(self.impostors) + len(self.strays)) / (len(self.members) + len(self.strays))


def find_product_types(catalog: CatalogIndex, pool: Rows) -> list[ProductType]:
    """Return the types whose records are mostly beyond doubt, the largest first."""
    finder = _Finder(catalog)
    found: dict[tuple[str, ...], ProductType] = {}

    def keep(product_types: Iterator[ProductType]) -> None:
        for product_type in sorted(product_types, key=_largest_first):
            if (
                len(product_type.impostors) < len(product_type.members)
                and product_type.doubt <= _MOST_DOUBT
            ):
                found.setdefault(catalog.namer.keys(product_type.noun.bare), product_type)

    keep(finder.from_categories())
    keep(finder.from_names(pool, list(found.values())))
    return sorted(found.values(), key=_largest_first)


def rests_on_filing(
    catalog: CatalogIndex, product_type: ProductType, others: Iterable[ProductType]
) -> bool:
    """Whether only its category sets the type apart from the like: a "flatbed" scanner.

    Shops misfile such products, and nothing in a record shows it.
    """
    namer, noun, entry = catalog.namer, product_type.noun.bare, product_type.entry
    keys, head = set(namer.keys(noun)), namer.head(noun)
    if len(keys) == 1 or (entry and entry.nouns[catalog.shop.language].bare == noun):
        return False
    read = spread(product_type.members, _TEXTS_READ).tolist()
    if np.mean([has_own_words(catalog.product(row), keys, namer) for row in read]) >= _BORNE_OUT:
        return False
    # Where names are only those of models, the category is all that anyone has to go by.
    is_named = among(product_type.members, catalog.named(head)).mean() >= _BORNE_OUT
    return bool(is_named) or any(set(namer.keys(other.noun.bare)) < keys for other in others)


def _largest_first(product_type: ProductType) -> tuple[int, str]:
    return -len(product_type.members), product_type.noun.bare


class _Finder:
    def __init__(self, catalog: CatalogIndex) -> None:
        self.catalog = catalog
        self.namer = catalog.namer
        self.language = catalog.shop.language
        self.tree = Taxonomy(catalog)
        self._is_cheap_in = cache(self._is_far_cheaper)
        self.fewest = next(n for size, n in _FEWEST.items() if len(catalog.names) >= size)
        suspects = either(catalog.named(word) for word in sorted(ACCESSORIES))
        self.accessories = suspects[catalog.titles.are_accessories(suspects)]

    def from_categories(self) -> Iterator[ProductType]:
        brands = {stems(brand) for brand in self.catalog.shop.brands}
        for label in self.tree.parent:
            if stems(label) in brands or is_vague(label):
                continue
            types = types_in(label) if self.namer.is_english else [plain(label)]
            for name in types:
                if product_type := self._category_type(
                    self.tree.scope_of(label), name, len(types) > 1
                ):
                    yield product_type

    def from_names(self, pool: Rows, product_types: list[ProductType]) -> Iterator[ProductType]:
        """Types that product names spell out, where no category serves."""
        typed = either(product_type.members for product_type in product_types)
        untyped = without(pool, typed)
        taken = [product_type.entry for product_type in product_types]
        heads = {self.namer.head(product_type.noun.bare) for product_type in product_types}
        known = (e.nouns.get(self.language) for e in entries() if e not in taken)
        common = self._common_heads(untyped) if len(untyped) > len(pool) / 2 else ()
        for noun in (*filter(None, known), *common):
            named = self.catalog.plainly(noun.bare, self.catalog.named(noun.bare))
            # A type that is filed under other words has members that this name would miss,
            # though in a small catalog "Bags" may well hold a few backpacks.
            is_broader = self.fewest <= 2 and self.namer.head(noun.bare) not in heads
            is_filed = not is_broader and among(named, typed).sum() > len(named) / 5
            if len(named) >= self.fewest and not is_filed:
                # With this many, most are in doubt, and there is no need to count on.
                too_many = int(len(named) / (1 - _MOST_DOUBT)) + 1
                members = self.catalog.having(self.catalog.everything, [noun.bare], too_many)
                entry, impostors = look_up(noun.bare, self.language), without(members, named)
                if len(members) < too_many:
                    yield ProductType(noun, entry, (), members, impostors, rows_of(()))

    def _category_type(self, scope: str, name: str, one_of_several: bool) -> ProductType | None:
        catalog = self.catalog
        categories, undecided = self._sound_part(scope, name, one_of_several)
        members = catalog.on_topic(categories, (), ()) if categories else rows_of(())
        if len(members) < self.fewest or is_vague(name) or self._spans_things(name, members):
            return None
        named, read = catalog.named(name), spread(members, _NAMES_READ)
        plainly = catalog.plainly(name, read)
        mentioned = among(members, named).mean() >= _BORNE_OUT
        entry = look_up(name, self.language)
        if len(both(plainly, named)) < _BORNE_OUT * len(read):
            # Names that hold the label, but not as what they are, make it a theme: "Star Wars".
            is_noun = is_plural(name) or is_thing(self.namer.head(name))
            is_type = entry or not self.namer.is_english or (is_noun and not mentioned)
            if one_of_several or not is_type or not self._is_uniform(scope, name):
                return None
            if not entry and self._is_aisle(name, members, read):
                return None
        suspects = named if mentioned else either([named, *self._unverifiable(scope, name)])
        strays = either([undecided, catalog.plainly(name, without(suspects, members))])
        impostors = self._impostors(name, members, named)
        if one_of_several and categories == (scope,) and not self.namer.is_accessory(name):
            impostors = either([impostors, without(members, catalog.named(self.namer.head(name)))])
        # No product is called "a chino", but one that mentions "a game" shows that games count.
        is_counted = self.namer.head(name) in catalog.shop.vocabulary
        noun = self._noun(name, entry, is_counted)
        product_type = ProductType(
            noun, entry, categories, members, impostors, without(strays, members)
        )
        if len(plainly) < len(read) / 2:
            return product_type
        return replace(product_type, called=self._called(name, read), marks=self._marks(name, read))

    def _is_aisle(self, name: str, members: Rows, read: Rows) -> bool:
        """Whether a category that few products are named after holds unlike things."""
        head = self.namer.head(name)
        if self.namer.is_english and is_known_word(head):
            return is_aisle(head)
        titles = [self.catalog.title(row) for row in read.tolist()]
        heads = Counter(map(self.namer.head, titles))
        is_one_thing = max(heads.values()) > max(1, len(titles) / 2)
        # German runs a type's words together: a Bratpfanne is one of the Pfannen.
        named = sum(count for word, count in heads.items() if word.endswith(head))
        unsaid = sum(self._is_model_name(title, members) for title in titles[:_TEXTS_READ])
        says_nothing = unsaid > min(len(titles), _TEXTS_READ) / 2
        return not (is_one_thing or named >= len(titles) / 3 or says_nothing)

    def _is_model_name(self, title: str, members: Rows) -> bool:
        """Whether a title only names a range or a model, as "TORNBY" and "X200" do."""
        title = without_pack_size(title)
        if len(title.split()) > 2 or any(map(is_thing, stems(title))):
            return False
        is_marked = (title.isupper() and " " not in title) or any(map(str.isdigit, title))
        return is_marked or len(without(self.catalog.named(title), members)) > 0

    def _called(self, name: str, rows: Rows) -> tuple[str, ...]:
        """A kettle is also a "boiler" if a fair share of the kettles are called so."""
        heads = Counter(self.namer.head(self.catalog.title(row)) for row in rows.tolist())
        usual = (head for head in heads if heads[head] >= max(3, _USUAL_SYNONYM * len(rows)))
        return self.namer.head(name), *sorted(set(usual) - set(self.namer.keys(name)))

    def _marks(self, name: str, rows: Rows) -> frozenset[str]:
        read = spread(rows, _TEXTS_READ).tolist() if self._modifiers(name) else []
        texts = [own_words(self.catalog.product(row), self.namer) for row in read]
        shares = {key: np.mean([key in text for text in texts]) for key in self._modifiers(name)}
        return frozenset(key for key, share in shares.items() if share >= _BORNE_OUT)

    def _modifiers(self, name: str) -> set[str]:
        return set(self.namer.keys(name)) - {self.namer.head(name)}

    def _sound_part(self, scope: str, name: str, mixed: bool) -> tuple[tuple[str, ...], Rows]:
        """The scope itself or, with other things beneath it, its children of this type.

        The rows are those of children that can't be placed: is an "iPhone" a "Cell Phone"?
        """
        children = list(self.tree.children[scope])
        clean = [
            child
            for child in children
            if not any(self._goes_with(c, scope, name) for c in {child, *self.tree.beneath[child]})
        ]
        alike = tuple(child for child in clean if self._is_kind_of(child, name))
        if len(alike if mixed else clean) == len(children):
            return (scope,), rows_of(())
        others = [] if mixed else [child for child in clean if child not in alike]
        return alike, either(map(self.catalog.in_category, others))

    def _goes_with(self, label: str, scope: str, name: str) -> bool:
        """Whether a category holds accessories for the type, and not the type itself."""
        if self._is_kind_of(label, name):
            return False
        rows = self.catalog.in_category(label)
        read = spread(rows, _NAMES_READ)
        if len(self.catalog.plainly(name, read)) >= _BORNE_OUT * len(read):
            return False
        return (
            any(map(self.namer.is_accessory, types_in(label)))
            or bool(among(read, self.accessories).mean() >= _BORNE_OUT)
            or self._is_cheap_in(label, scope)
        )

    def _is_far_cheaper(self, label: str, scope: str) -> bool:
        rows = self.catalog.in_category(label)
        rest = without(self.catalog.in_category(scope), rows)
        return self._usual_price(rows) < self._usual_price(rest) * _FAR_CHEAPER

    def _is_kind_of(self, label: str, name: str) -> bool:
        return all(self.namer.head(kind) == self.namer.head(name) for kind in types_in(label))

    def _is_uniform(self, scope: str, name: str) -> bool:
        children = self.tree.children[scope]
        return sum(self._is_kind_of(c, name) for c in children) >= _BORNE_OUT * len(children)

    def _unverifiable(self, scope: str, name: str) -> Iterator[Rows]:
        """Where more of the type may be, when names don't repeat the label.

        "Cell Phone Cases" under "Cell Phones" says only "cases", so iPhone cases qualify too.
        """
        yield self.tree.unsorted_beside(scope)
        modifiers = self._modifiers(name)
        for ancestor in self.tree.ancestors(scope):
            if modifiers and modifiers <= set(self.namer.keys(ancestor)):
                yield self.catalog.in_category(ancestor)

    def _impostors(self, name: str, members: Rows, named: Rows) -> Rows:
        hosts = self._hosts(name, members)
        if self.namer.is_accessory(name):
            return hosts
        is_cheap = self.catalog.prices[members] < self._usual_price(members) * _FAR_CHEAPER
        return either([hosts, without(members[is_cheap], named), both(members, self.accessories)])

    def _hosts(self, name: str, members: Rows) -> Rows:
        """Members that are what the type is for: the projectors among "Projector Screens"."""
        catalog = self.catalog
        unnamed = without(members, catalog.named(self.namer.head(name)))
        hosts = filter(lambda word: look_up(word, self.language), self._modifiers(name))
        return either(catalog.plainly(host, both(unnamed, catalog.named(host))) for host in hosts)

    def _usual_price(self, rows: Rows) -> float:
        prices = self.catalog.prices[rows]
        known = prices[~np.isnan(prices)]
        return float(np.median(known)) if len(known) else np.nan

    def _noun(self, name: str, entry: Entry | None, is_counted: bool) -> Noun:
        own = entry.nouns[self.language] if entry else None
        if not self.namer.is_english:
            label = name if self.language == "de" else uncapitalised(name)
            return own or Noun(label, label)
        if own and "".join(stems(own.bare)) == "".join(stems(name)) and "-" in own.bare:
            return own  # "Tshirts"
        return Noun.from_label(uncapitalised(name), is_counted or entry is not None)

    def _common_heads(self, rows: Rows) -> Iterator[Noun]:
        """The words that many titles end in, with those before where they hardly vary."""
        titles, places = defaultdict(list), defaultdict(list)
        for row in rows.tolist():
            title = uncapitalised(self.namer.type_part(self.catalog.title(row))).split()
            ending = title[:1] if self.namer.head_first else title[-3:]
            if ending and ending[-1].isalpha() and len(ending[-1]) > 2:
                titles[ending[-1]].append(ending)
                places[ending[-1]].append(row)
        for head, endings in titles.items():
            if is_vague(head) or head in COLOURS or look_up(head, self.language):
                continue
            is_known = self.namer.is_english and is_thing(self.namer.head(head))
            if len(endings) < (self.fewest if is_known else max(self.fewest, 3)):
                continue
            if is_known or not self._is_range(head, rows_of(places[head])):
                name = _usual_ending(endings)
                name = name.title() if self.language == "de" else name
                yield self._noun(name, look_up(name, self.language), is_counted=True)

    def _spans_things(self, name: str, rows: Rows) -> bool:
        """Whether it is a range, as Oslo is beside "Sofa Oslo", "Bed Oslo" and "Sofa Bergen"."""
        own = self.namer.keys(name)
        if not self.namer.is_english or is_plural(name) or any(map(is_known_word, own)):
            return False
        titles = (stems(self.catalog.title(row)) for row in spread(rows, _TEXTS_READ).tolist())
        before = [title[-len(own) - 1 :][0] for title in titles if title[-len(own) :] == own]
        things = {
            word
            for word in set(before)
            if is_thing(word) and len(without(self.catalog.named(word), rows))
        }
        return len(things) > 2 and sum(word in things for word in before) > len(before) / 2

    def _is_range(self, word: str, rows: Rows) -> bool:
        """Whether the word that some titles end in is a range's name, and says nothing of them."""
        read = spread(rows, _TEXTS_READ).tolist()
        products = list(map(self.catalog.product, read))
        titles = {without_pack_size(self.catalog.title(row)) for row in read}
        if len(titles) > 1:
            return self._spans_things(word, rows)
        filed = {
            path[-1] for p in products for path in p.category_paths[:1] if not is_vague(path[-1])
        }
        is_alone = self.namer.is_english and not any(product.brand for product in products)
        return word.isupper() or len(filed) > 1 or is_alone


def _usual_ending(endings: list[list[str]]) -> str:
    if len(endings) < 3:
        # So few don't show which words are the range's. Those of "orange juice" are not.
        *before, last = endings[0][-2:]
        is_shared = before and all(words[-2:] == endings[0][-2:] for words in endings)
        is_plain = is_shared and all(map(is_known_word, stems(before[0]) or ("",)))
        return f"{before[0]} {last}" if is_plain else last
    for length in (3, 2):
        phrase, count = Counter(" ".join(words[-length:]) for words in endings).most_common(1)[0]
        if count > 0.8 * len(endings) and phrase.replace(" ", "").isalpha():
            return phrase
    return endings[0][-1]
