"""A shopper's words as tantivy queries, matched as a shop's search box would match them."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from tantivy import Occur, Query, Schema, Searcher

from harness.search.lexicon import Lexicon, allowed_typos
from harness.text import is_unspaced, spellings, word_stems

# Each word scores by how it matched. The gaps are too wide for relevance to bridge.
_EXACT, _PREFIX, _TYPO = 4000.0, 2000.0, 1.0
_KIND_WEIGHT = 1.5
# Up to this many completions, listing them is faster than a prefix query.
_MAX_LISTED = 20

# From a word, and whether it is the last, to its query.
WordMatcher = Callable[[str, bool], Query]


def all_of(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Must, list(queries))


def any_of(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Should, list(queries))


def _joined(occur: Occur, queries: list[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(occur, query) for query in queries])


def _best_of(queries: list[Query]) -> Query:
    return Query.disjunction_max_query(queries) if len(queries) > 1 else any_of(queries)


def text_query(text: str, match: WordMatcher) -> Query:
    """Every word is required. No words match everything."""
    chunks = [spelled for spelled in map(spellings, text.split()) if spelled]
    if not chunks:
        return Query.all_query()
    return all_of(
        _best_of([_spelling(words, place == len(chunks), match) for words in spelled])
        for place, spelled in enumerate(chunks, 1)
    )


def _spelling(words: tuple[str, ...], ends: bool, match: WordMatcher) -> Query:
    last = len(words) if ends else 0
    query = all_of(match(word, place == last) for place, word in enumerate(words, 1))
    # "wi-fi" counts for no more than "wifi".
    return query if len(words) == 1 else Query.boost_query(query, 1 / len(words))


class _Reach(NamedTuple):
    """The catalog's terms that a word may stand for."""

    exact: set[str]
    # None when they are too many to list.
    completions: set[str] | None
    near: set[str]


class WordMatchers:
    def __init__(self, schema: Schema, searcher: Searcher, lexicon: Lexicon) -> None:
        self._schema, self._searcher, self._lexicon = schema, searcher, lexicon
        # Blind to plurals, and nothing else.
        self.exact: WordMatcher = lru_cache(maxsize=1 << 13)(self._exact)
        # Also forgives typos, and lets the last word be unfinished.
        self.forgiving: WordMatcher = lru_cache(maxsize=1 << 13)(self._forgiving)
        # The same matches as `forgiving`, in a form that is quicker to count.
        self.unranked: WordMatcher = lru_cache(maxsize=1 << 13)(self._unranked)
        self._reach = lru_cache(maxsize=1 << 13)(self._find_reach)

    def _exact(self, word: str, is_last: bool) -> Query:
        return all_of(
            _ranked(
                Query.const_score_query(self._term("text", stem), _EXACT),
                self._term("name", stem),
                self._term("kind", stem),
            )
            for stem in word_stems(word)
        )

    def _forgiving(self, word: str, is_last: bool) -> Query:
        if is_unspaced(word):
            return self.exact(word, is_last)
        reach = self._reach(word, is_last)
        # Ranking loose matches is slow, and matters little when exact ones come before them.
        ranked = not reach.exact
        ways = [self.exact(word, is_last)] if reach.exact else []
        if reach.completions is None:
            ways.append(_loose(partial(self._prefix, word), _PREFIX, ranked))
        for terms, score in ((reach.completions, _PREFIX), (reach.near, _TYPO)):
            if terms:
                ways.append(_loose(partial(self._among, terms), score, ranked))
        return _best_of(ways)

    def _unranked(self, word: str, is_last: bool) -> Query:
        if is_unspaced(word):
            return all_of(self._term("text", stem) for stem in word_stems(word))
        exact, completions, near = self._reach(word, is_last)
        if completions is None:
            others = (term for term in (*exact, *near) if not term.startswith(word))
            return any_of([self._prefix(word, "text"), *(self._term("text", t) for t in others)])
        return self._among({*exact, *completions, *near}, "text")

    def _find_reach(self, word: str, is_last: bool) -> _Reach:
        (stem,) = word_stems(word)
        exact = {stem} if self._searcher.doc_freq("text", stem) else set()
        # An unknown word's final "s" may be the typo rather than a plural.
        typed = (exact or {stem, word}) if (typos := allowed_typos(word)) else ()
        near = {found for each in typed for found in self._lexicon.near(each, typos)}
        return _Reach(exact, self._completions(word, stem) if is_last else set(), near - {stem})

    def _completions(self, word: str, stem: str) -> set[str] | None:
        longer = self._searcher.terms_with_prefix("text", word) if len(word) > 2 else None
        if longer is None or len(longer) > _MAX_LISTED:
            return None
        return {term for term, _ in longer} - {stem}

    def _term(self, field: str, term: str) -> Query:
        return Query.term_query(self._schema, field, term, "basic")

    def _prefix(self, word: str, field: str) -> Query:
        return Query.fuzzy_term_query(self._schema, field, word, 0, prefix=True)

    def _among(self, terms: set[str], field: str) -> Query:
        return any_of(self._term(field, term) for term in sorted(terms))


def _loose(in_field: Callable[[str], Query], score: float, ranked: bool) -> Query:
    """A loose match is worth no more for being a rare word."""
    matching = Query.const_score_query(in_field("text"), score)
    if not ranked:
        return matching
    name, kind = (Query.const_score_query(in_field(field), 1.0) for field in ("name", "kind"))
    return _ranked(matching, name, kind)


def _ranked(matching: Query, in_name: Query, in_kind: Query) -> Query:
    """Products that are the thing come first, then those with it in their name, shortest first."""
    hints = [in_name, Query.boost_query(in_kind, _KIND_WEIGHT)]
    return Query.boolean_query([(Occur.Must, matching), *((Occur.Should, hint) for hint in hints)])
