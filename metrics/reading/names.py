"""Finds where a text names retrieved products, in full or for short."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from harness.product import Product
from harness.text import singular
from metrics.reading.tokens import BULLET, Token, stemmed, tokenize
from metrics.reading.wording import COLORS, MATERIALS

_FILLERS = frozenset(stemmed("a an and at by for from in is it of on one or the to with you your"))
_COMMON = _FILLERS | frozenset(stemmed(" ".join((*COLORS, *MATERIALS, "stainless new size"))))
_ARTICLES = frozenset(("the", "el", "la", "le", "o", "il", "der", "die", "das", "ang"))
# What follows a name that opens a sentence, where a capital letter tells nothing.
_AFTER_A_NAME = frozenset((":", "-", "(", "|", "is", "has", "costs", "comes", "at", "offers"))
# What may stand between two words of one name.
_BRIDGES = frozenset((",", "-", "(", ")", '"', "/", "+", "&", "in", "by", "from"))
_LONGEST_BRIDGE = 3
_HEAD_ENDS = frozenset((":", "-", "(", ")", ",", BULLET, "\n"))
_LONG_RUN = 3


class Name(NamedTuple):
    start: int
    end: int
    # Every retrieved product that the words fit.
    products: tuple[Product, ...]
    # "generic" is a brand, perhaps with a kind of product, as in "Norvik kettles".
    form: Literal["id", "full", "short", "generic"]


class _Title(NamedTuple):
    words: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    signs: frozenset[str]
    # What a full name must hold. A one-word title needs its brand.
    required: frozenset[str]
    # A one-word title, which may stand alone once its brand has come up.
    lone_word: str | None
    brand: frozenset[str]
    # A short name without the brand must keep one of these: a leading word or a model number.
    anchors: frozenset[str]
    generic: frozenset[str]


_Entry = tuple[Product, _Title]


class NameIndex:
    def __init__(self, products: Iterable[Product], conversation: str = "") -> None:
        self._conversation = conversation
        self._titles = [(product, _title(product)) for product in products]
        self._words = frozenset[str]().union(*(title.words for _, title in self._titles))

    def has_word(self, token: Token) -> bool:
        return token.stem in self._words

    def described(self, text: str, current: tuple[Product, ...]) -> tuple[Product, ...]:
        """`current`, and other products that normalised text points to, as in 'the descaler'."""
        words = [word if singular(word) in self._words else "" for word in text.split()]
        # A number tells only as part of a name, as in "the 7 Series".
        said = {
            word
            for word, then in pairwise([*words, ""])
            if word.isalpha() or (word and then.isalpha())
        }
        if not said - _FILLERS or not current:
            return current
        own = frozenset[str]().union(*(_title(product).words for product in current), _FILLERS)
        # A plural, as in "kettles start at", turns to others even when the title has the word.
        telling = {singular(word) for word in said - own}
        others = (p for p, title in self._titles if title.words & telling and p not in current)
        return (*current, *others)

    def overlap(self, product: Product, text: str) -> int:
        """How many words of a product's title normalised text holds."""
        return len(_title(product).words.intersection(map(singular, text.split())) - _FILLERS)

    def singled_out(self, text: str) -> Product | None:
        """The one product whose title holds the words, two or more, that open normalised text."""
        said = set(takewhile((self._words - _FILLERS).__contains__, map(singular, text.split())))
        fitting = [product for product, title in self._titles if said <= title.words]
        return fitting[0] if len(said) > 1 and len(fitting) == 1 else None

    def is_variant_named(self, variant: Product, of: Product, text: str) -> bool:
        """As by 'in black or white': the text has the words that set its title apart."""
        own, said = _title(variant).words - _FILLERS, set(map(singular, text.split()))
        apart = own - _title(of).words
        is_near_twin = 3 * len(apart) <= len(own)
        return bool(apart & said) and (apart <= said or is_near_twin)

    def find(self, tokens: Sequence[Token]) -> Iterator[Name]:
        end = 0
        for start, token in enumerate(tokens):
            if start >= end and token.stem in self._words and token.stem not in _FILLERS:
                name = self._name_at(tokens, start)
                if name:
                    end = name.end
                    yield name

    def _name_at(self, tokens: Sequence[Token], start: int) -> Name | None:
        end, fitting = self._longest_run(tokens, start)
        said = {token.stem for token in tokens[start:end] if token.is_word}
        # A lone number is no name, even of a product called "One 40".
        implied = (
            _FILLERS if any(not word.isdigit() for word in said) else _word_at(tokens, start - 1)
        )
        if full := [(p, t) for p, t in fitting if t.required <= said | implied]:
            longest = max(len(title.required) for _, title in full)
            products = tuple(p for p, title in full if len(title.required) == longest)
            return Name(start, end, products, "full")
        if any(title.brand & said for _, title in fitting):
            is_generic = any(_is_generic(tokens[start:end], title) for _, title in fitting)
            if not _is_capitalized(tokens[start:end]) and len(said) == 1:
                return None  # "sharp", "case" and "apple" are words before they are brands
            if is_generic and self._goes_on_unknown(tokens, end):
                return Name(start, end, (), "generic")
            return Name(start, end, _products(fitting), "generic" if is_generic else "short")
        if any(title.anchors & said for _, title in fitting) and _reads_as_name(tokens, start, end):
            return Name(start, end, _products(fitting), "short")
        lone = [(p, t) for p, t in fitting if t.lone_word in said and t.brand & self._said_anywhere]
        if lone and _reads_as_name(tokens, start, end):
            return Name(start, end, _products(lone), "full")
        if _is_set_off(tokens, start, end) and any(said - t.generic for _, t in fitting):
            return Name(start, end, _products(fitting), "short")
        return None

    @cached_property
    def _said_anywhere(self) -> frozenset[str]:
        return frozenset(stemmed(self._conversation))

    def _longest_run(self, tokens: Sequence[Token], start: int) -> tuple[int, list[_Entry]]:
        """Take words for as long as some one title holds them all."""
        last = tokens[start].stem
        fitting = [entry for entry in self._titles if last in entry[1].words]
        best, said, gap = (start + 1, fitting), {last}, list[str]()
        for position in range(start + 1, len(tokens)):
            word = tokens[position].stem
            narrowed = word in self._words and [
                entry for entry in fitting if _continues(entry[1], last, word, said, gap)
            ]
            if narrowed:
                fitting, last, gap = narrowed, word, []
                said.add(word)
                if word not in _FILLERS and not _is_loose_number(tokens, position, fitting):
                    best = position + 1, fitting
            elif len(gap) < _LONGEST_BRIDGE and _bridges(word, fitting):
                gap.append(word)
            else:
                break
        return best

    def _goes_on_unknown(self, tokens: Sequence[Token], end: int) -> bool:
        """'Norvik Zephyr' is not the one Norvik that was retrieved."""
        following = tokens[end : end + 1]
        return _is_capitalized(following) and not self.has_word(following[0])


def _continues(title: _Title, last: str, word: str, said: set[str], gap: list[str]) -> bool:
    if (last, word) in title.pairs:
        return True
    if not _BRIDGES.issuperset(gap):
        return False
    is_new = word in title.words and word not in said and word not in _FILLERS
    return is_new and not (gap and word in title.brand and said & title.brand)


def _is_generic(run: Sequence[Token], title: _Title) -> bool:
    """The brand, then only kinds of product or plain description: 'Sony wireless headphones'."""
    rest = [token for token in run if token.is_word and token.stem not in title.generic]
    is_plural = run[-1].stem != run[-1].folded
    return not rest or (is_plural and _is_capitalized(run) and not _is_capitalized(rest))


def _is_loose_number(tokens: Sequence[Token], position: int, fitting: list[_Entry]) -> bool:
    """In 'the Atlas, 60 dollars' the number is no part of the name, though '60 cm' might be."""
    number = tokens[position].stem
    if not number[0].isdigit():
        return False
    pair = (tokens[position - 1].stem, number)
    return not any(pair in title.pairs for _, title in fitting)


def _bridges(word: str, fitting: list[_Entry]) -> bool:
    """Also a title's own signs, as in 'Mr. Coffee' or 'Cheer $100 Gift Card'."""
    return word in _BRIDGES or any(word in title.signs for _, title in fitting)


def _is_capitalized(tokens: Sequence[Token]) -> bool:
    return any(token.raw != token.raw.lower() for token in tokens)


def _reads_as_name(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether words with no brand among them are used as a name, and not as a description."""
    run = tokens[start:end]
    if any(_is_model_number(token.stem) for token in run):
        return True
    before = tokens[start - 1].folded if start else "\n"
    after = tokens[end].folded if end < len(tokens) else "\n"
    if before in _ARTICLES:
        return _is_capitalized(run) or len(run) > 2
    if before in ("\n", ".", "!", "?", BULLET):
        return _is_capitalized(run[1:]) or (_is_capitalized(run) and after in _AFTER_A_NAME)
    is_labelled = before in (":", "-") and after in ("(", "-", "at", "for")
    # A capital stands out only among small letters, and "a Classic fit" is a description.
    neighbours = (*tokens[start - 1 : start], *tokens[end : end + 1])
    stands_out = before not in (":", "-", "a", "an", "in") and not _is_capitalized(neighbours)
    return _is_capitalized(run) and (len(run) > 1 or stands_out or is_labelled)


def _is_set_off(tokens: Sequence[Token], start: int, end: int) -> bool:
    """A long run needs no brand: '- 16mm f/2.8 Wide-Angle: $249', or 'the older iPad mini 3'."""
    run = tokens[start:end]
    if len(run) < _LONG_RUN or not _is_capitalized(run):
        return False
    if BULLET in _word_at(tokens, start - 1):
        return _word_at(tokens, end) <= _HEAD_ENDS
    return "the" in _word_at(tokens, start - 1) | _word_at(tokens, start - 2)


def _word_at(tokens: Sequence[Token], position: int) -> frozenset[str]:
    return frozenset(token.stem for token in tokens[position : position + 1] if position >= 0)


def _is_model_number(word: str) -> bool:
    return len(word) > 3 and word[0].isalpha() and not word.isalpha() and word.isalnum()


def _products(fitting: list[_Entry]) -> tuple[Product, ...]:
    return tuple(product for product, _ in fitting)


@lru_cache(maxsize=16384)
def _title(product: Product) -> _Title:
    name, brand = stemmed(product.name), stemmed(product.brand or "")
    kinds = _COMMON.union(*map(_category_words, product.categories))
    own = [word for word in name if word not in brand]
    leading = [word for word in own[:1] if word not in kinds and not word[0].isdigit()]
    is_one_word = len(name) == 1
    return _Title(
        words=frozenset((*name, *brand)),
        pairs=frozenset((*pairwise(name), *pairwise((*brand, *own[:1])))),
        signs=frozenset(token.stem for token in tokenize(product.name) if not token.is_word),
        required=frozenset((*name, *brand) if is_one_word else name),
        lone_word=name[0] if is_one_word else None,
        brand=frozenset(brand[:1]) - _FILLERS or frozenset(brand[1:2]),
        anchors=frozenset(() if is_one_word else (*leading, *filter(_is_model_number, own))),
        generic=kinds.union(brand),
    )


_category_words = lru_cache(maxsize=4096)(stemmed)
