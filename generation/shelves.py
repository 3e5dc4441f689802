"""The product types that a shopper could ask for, and the records that are a fair answer.

A shop's categories are written for browsing. Some are no type at all ("Audio", "Sale"), some
have accessories beneath them, and some leave out products that plainly belong. A shelf is a type
whose records have been checked against their own names; what is still in doubt is remembered, so
that each case can be graded on the records that it touches.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from generation.census import Census, Rows, among, both, either, rows_of
from generation.features import COLOURS
from generation.glossary import Entry, Noun, entries, look_up
from generation.naming import is_plural, plain, singular_of, uncapitalised
from harness.text import stems, words

# The share of a category's names that must bear out a type which its label leaves in doubt.
_BORNE_OUT = 0.6
_MOST_DOUBT = 0.5
_NAMES_READ = 200
_SMALL_CATALOG = 1000
# Labels that say who something is for, or where it is filed, and not what it is.
_NOT_A_TYPE = frozenset(
    stems("""
    accessory arrival bestseller brand clearance collection deal essential featured general good
    item misc miscellaneous more offer only other outlet part product sale solution special
    specialty supply uncategorized uncategorised default accesorios accessoires accessori
    acessórios zubehör akcesoria аксессуары otros autres sonstiges ofertas angebote
    """)
)
_VAGUE_ALONE = frozenset(
    stems("men women kid boy girl baby lady gift system electronics appliance sport outdoors set")
)


@dataclass(frozen=True, eq=False)
class Shelf:
    noun: Noun
    entry: Entry | None
    # What makes a record a member: one of these categories or, without any, the noun as a keyword.
    categories: tuple[str, ...]
    members: Rows
    # Members that seem to be something else, and outsiders that seem to belong.
    impostors: Rows
    strays: Rows

    @property
    def keywords(self) -> tuple[str, ...]:
        return () if self.categories else (self.noun.bare,)

    @property
    def doubt(self) -> float:
        return (len(self.impostors) + len(self.strays)) / (len(self.members) + len(self.strays))


def find_shelves(census: Census, pool: Rows) -> list[Shelf]:
    """One shelf for each sound type, the largest first."""
    finder = _Finder(census)
    found: dict[tuple[str, ...], Shelf] = {}

    def keep(shelves: Iterator[Shelf]) -> None:
        for shelf in sorted(shelves, key=lambda shelf: (-len(shelf.members), shelf.noun.bare)):
            if len(shelf.members) >= finder.fewest and shelf.doubt <= _MOST_DOUBT:
                found.setdefault(census.namer.keys(shelf.noun.bare), shelf)

    keep(finder.from_categories())
    keep(finder.from_names(pool, either(shelf.members for shelf in found.values())))
    return sorted(found.values(), key=lambda shelf: (-len(shelf.members), shelf.noun.bare))


class _Finder:
    def __init__(self, census: Census) -> None:
        self.census = census
        self.namer = census.namer
        self.language = census.shop.language
        self.fewest = 2 if len(census.names) < _SMALL_CATALOG else 5
        self.brands = {stems(brand) for brand in census.shop.brands}
        self.children: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self.beneath: defaultdict[str, set[str]] = defaultdict(set)
        self.parent: dict[str, str | None] = {}
        self.ending_at: defaultdict[str, list[Rows]] = defaultdict(list)
        for path, rows in census.paths.items():
            self.ending_at[path[-1]].append(rows)
            for depth, label in enumerate(path):
                self.parent.setdefault(label, path[depth - 1] if depth else None)
                self.children[label].update(dict.fromkeys(path[depth + 1 : depth + 2]))
                self.beneath[label].update(path[depth + 1 :])

    def from_categories(self) -> Iterator[Shelf]:
        for label, parent in self.parent.items():
            if stems(label) in self.brands or not _NOT_A_TYPE.isdisjoint(stems(label)):
                continue
            # "All Laptops" is only what is left over: the truth is its parent.
            scope = parent if parent and _is_catch_all(label) else label
            types = _types_in(label) if self.namer.is_english else [plain(label)]
            shelves = (self._category_shelf(scope, name, len(types) > 1) for name in types)
            if shelf := next(filter(None, shelves), None):
                yield shelf

    def from_names(self, pool: Rows, shelved: Rows) -> Iterator[Shelf]:
        """Types that product names spell out, where no category serves."""
        known = (entry.nouns[self.language] for entry in entries() if self.language in entry.nouns)
        unshelved = pool[~among(pool, shelved)]
        mostly_unshelved = len(unshelved) > len(pool) / 2
        for noun in (*known, *(self._common_heads(unshelved) if mostly_unshelved else ())):
            named = self._plainly(noun.bare, self.census.named(noun.bare))
            if len(named) >= self.fewest and among(named, shelved).mean() < 0.2:
                members = self.census.on_topic((), (), (noun.bare,))
                entry = look_up(noun.bare, self.language)
                yield Shelf(noun, entry, (), members, members[~among(members, named)], rows_of(()))

    def _category_shelf(self, scope: str, name: str, one_of_several: bool) -> Shelf | None:
        if len(stems(name)) == 1 and stems(name)[0] in _VAGUE_ALONE:
            return None
        categories, left_out = self._without_accessories(scope, name)
        members = self.census.on_topic(categories, (), ()) if categories else rows_of(())
        if len(members) < self.fewest:
            return None
        named = self.census.named(name)
        mentioned = among(members, named).mean()
        plainly = self._plainly(name, _spread(members))
        borne_out = len(both(plainly, named)) / len(_spread(members))
        entry = look_up(name, self.language)
        if one_of_several and borne_out < _BORNE_OUT:
            return None
        if borne_out < _BORNE_OUT and not (entry or self._is_type(scope, name, mentioned)):
            return None
        strays = [left_out, self._plainly(name, named[~among(named, members)])]
        if mentioned < _BORNE_OUT:
            strays.append(self._plainly(name, self._unsorted_beside(scope)))
        outsiders = either(strays)
        noun = self._noun(name, entry, counted=len(plainly) >= len(_spread(members)) / 3)
        impostors = self._impostors(name, members, named)
        return Shelf(
            noun, entry, categories, members, impostors, outsiders[~among(outsiders, members)]
        )

    def _without_accessories(self, scope: str, name: str) -> tuple[tuple[str, ...], Rows]:
        """The scope or, with accessories beneath it, its children of that type and the rest."""
        if not self._hides_accessories(self.beneath[scope], name):
            return (scope,), rows_of(())
        clean = [
            child
            for child in self.children[scope]
            if not self._hides_accessories({child, *self.beneath[child]}, name)
        ]
        alike = tuple(child for child in clean if self._is_kind_of(child, name))
        return alike, either(self.census.in_category(c) for c in clean if c not in alike)

    def _hides_accessories(self, labels: set[str], name: str) -> bool:
        return any(
            not self._is_kind_of(label, name)
            and any(map(self.namer.is_accessory, _types_in(label)))
            for label in labels
        )

    def _is_kind_of(self, label: str, name: str) -> bool:
        return all(self.namer.head(kind) == self.namer.head(name) for kind in _types_in(label))

    def _is_type(self, scope: str, name: str, mentioned: float) -> bool:
        """With no names to bear it out, only a plain plural at the end of a path is trusted."""
        kinds = [child for child in self.children[scope] if self._is_kind_of(child, name)]
        if len(kinds) < len(self.children[scope]) * _BORNE_OUT:
            return False
        # Names that all hold the label, and never as what they are, make it a theme: "Star Wars".
        return not self.namer.is_english or (is_plural(name) and mentioned < _BORNE_OUT)

    def _unsorted_beside(self, scope: str) -> Rows:
        """Records that the shop filed no deeper than the parent. Any of them might belong here."""
        parent = self.parent[scope]
        if parent is None:
            return rows_of(())
        heaps = [parent, *filter(_is_catch_all, self.children[parent])]
        return either(rows for label in heaps for rows in self.ending_at[label])

    def _impostors(self, name: str, members: Rows, named: Rows) -> Rows:
        if self.namer.is_accessory(name):
            return rows_of(())
        prices = self.census.prices[members]
        usual = np.nanmedian(prices) if not np.isnan(prices).all() else 0
        far_cheaper = members[(prices < usual / 8) & ~among(members, named)]
        accessories = (
            row
            for row in members[~(prices > usual)].tolist()
            if self.namer.is_accessory(self.census.title(row))
        )
        return either([far_cheaper, rows_of(accessories)])

    def _noun(self, name: str, entry: Entry | None, counted: bool) -> Noun:
        if not self.namer.is_english:
            return entry.nouns[self.language] if entry else Noun(name, name)
        name = uncapitalised(name)
        in_pairs = self.namer.head(name) in _PAIRED
        if is_plural(name) and not in_pairs and (counted or entry):
            return Noun(singular_of(name), name, "a ")
        return Noun.english(name, countable=self.namer.head(name) not in _UNCOUNTED)

    def _common_heads(self, rows: Rows) -> Iterator[Noun]:
        """The words that many titles end in, with the word before where that hardly varies."""
        endings = defaultdict(list)
        for row in rows.tolist():
            title = uncapitalised(self.census.title(row)).split()
            ending = title[:1] if self.namer.head_first else title[-2:]
            if ending and ending[-1].isalpha() and len(ending[-1]) > 2:
                endings[ending[-1]].append(" ".join(ending))
        for head, phrases in endings.items():
            phrase, count = Counter(phrases).most_common(1)[0]
            name = phrase if count > 0.8 * len(phrases) and len(words(phrase)) == 2 else head
            vague = stems(head)[-1] in _NOT_A_TYPE | _VAGUE_ALONE or head in COLOURS
            if len(phrases) >= max(self.fewest, 3) and not vague:
                yield self._noun(name, look_up(name, self.language), counted=True)

    def _plainly(self, name: str, rows: Rows) -> Rows:
        return rows_of(
            row for row in rows.tolist() if self.namer.is_a(self.census.title(row), name)
        )


_PAIRED = frozenset(
    stems("""
    binding binocular boot earbud earphone glasses glove goggle headphone jeans lace legging mitten
    pants sandal scissors shoe shorts ski slipper sneaker sock sunglasses trousers
    """)
)
_UNCOUNTED = frozenset(
    stems(
        "coffee equipment food furniture gear ink lighting memory paper soap storage tea toner wire"
    )
)


def _is_catch_all(label: str) -> bool:
    return words(label)[:1] == ("all",) and not label.lower().startswith("all-")


def _spread(rows: Rows) -> Rows:
    return rows[:: len(rows) // _NAMES_READ + 1]


def _types_in(label: str) -> Sequence[str]:
    """ "Laptop Bags & Cases" holds laptop bags and laptop cases."""
    text = re.sub(r"^all\s+|\s*\(.*?\)|\s+with\s.*", "", plain(label), flags=re.IGNORECASE)
    parts = [part.split() for part in re.split(r"\s*[&,]\s*|\s+(?:and|/)\s+", text) if part.strip()]
    if len(parts) < 2:
        return [text or label]
    first, last = parts[0], parts[-1]
    types = [part if is_plural(part[-1]) else [*part, last[-1]] for part in parts[:-1]]
    types.append([*first[:-1], *last] if len(last) == 1 and is_plural(first[-1]) else last)
    return [" ".join(kind) for kind in types]
