"""The language check: is the reply in the shopper's language, product names aside?"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from harness.product import ShopProfile
from harness.text import fold, singular, words
from metrics.base import Evidence
from metrics.checks.detection import LANGUAGE_NAMES, confidences, language_code, script_of
from metrics.checks.lexicon import plain_words
from metrics.findings import Finding

_WORD = re.compile(
    r"(?<![A-Za-z0-9])(?:[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]++(?![0-9])"
    r"|(?:[^\W\d_A-Za-zÀ-ɏ]|[\u0900-\u0963\u0e31-\u0e4e\u064b-\u0652])+)"
    r"|(?:[^\W\d_A-Za-zÀ-ɏḀ-ỿ]|[\u0e31-\u0e4e])+"
)
_LINK = re.compile(r"https?://\S+")
_SLUG = re.compile(r"\b[a-z0-9]++(?:-[a-z0-9]++){2,}")  # an id such as "red-wool-hat"
# How many Latin letters one character is worth, so that a dense script isn't outvoted.
_DENSITY = {"LATIN": 1.0, "CJK": 3.0, "HANGUL": 2.5}
# Replies in other scripts borrow English words freely, and English replies borrow none back.
_OTHER_DENSITY = 2.0
# No detector tells these apart on a few sentences.
_TWINS = {"ms": "id", "id": "ms"}
# A few words fit several related languages, so a close second place counts.
_CLOSE_SECOND = 0.5
_LONGEST_SAMPLE = 150
_SURE_OF_QUERY = 0.4
# With this share of everyday English words, a text needs no detector.
_PLAINLY_ENGLISH = 0.6
_FEWEST_WORDS = 4
# Small models reply with a broken tool call, "<nil>" or "No.", each of which a detector would name.
_NO_LANGUAGE = re.compile(r"(?:\w+:? ?)?\{.*\}|(?:</?\w+>\s*)+|\w{1,3}[.!]?", re.DOTALL | re.ASCII)


class Detected(NamedTuple):
    # Each language's share of the likelihood, the likeliest first. Empty for a text of no words.
    likely: dict[str, float]
    # Whether there are words enough to go by.
    is_long: bool


def reply_language(evidence: Evidence) -> str:
    """The code of the language to read the reply in."""
    stated = _stated(evidence)
    if stated and is_reply_in(stated, evidence)[1]:
        return stated
    likely, is_long = _detected(evidence)
    return next(iter(likely)) if likely and is_long else language_code(evidence.shop.language)


def is_reply_in(code: str, evidence: Evidence) -> tuple[str, bool]:
    """The name of the language found, and whether the reply counts as being in `code`."""
    likely = _detected(evidence).likely
    if not likely:
        return "none", False
    best = next(iter(likely))
    own = likely.get(code, 0) + likely.get(_TWINS.get(code, ""), 0)
    catalog = likely.get(language_code(evidence.shop.language), 0)
    matches = own >= likely[best] * _CLOSE_SECOND and own >= catalog
    found = code if matches else best
    return LANGUAGE_NAMES.get(found, found), matches


def shopper_language(evidence: Evidence) -> str | None:
    """For a case that doesn't state it. None when the query is too short to tell."""
    queries = (*(turn.query for turn in evidence.earlier), evidence.case.query)
    return _language_of(" ".join(queries), evidence.shop)


@lru_cache(maxsize=64)
def _language_of(query: str, shop: ShopProfile) -> str | None:
    said = _WORD.findall(query)
    strange = [
        each
        for each in said
        if not (
            (each.isascii() and singular(each.lower()) in shop.vocabulary)
            or each.lower() in shop.vocabulary
        )
    ]
    if language_code(shop.language) == "en":
        # A typo or two among English words makes no other language.
        long = [each.lower() for each in said if len(each) > 2]
        odd = [each for each in strange if len(each) > 2 and each.lower() not in plain_words()]
        everyday = sum(each in plain_words() for each in long)
        if everyday >= max(2, len(odd)) and all(map(str.isascii, said)):
            return "en"
    if said and not strange:
        return language_code(shop.language)
    own = [each for each in said if each.islower() or fold(each) not in shop.vocabulary]
    likely = _detect(own or said, language_code(shop.language)).likely
    return next((code for code, share in likely.items() if share >= _SURE_OF_QUERY), None)


def language_finding(evidence: Evidence, stated: str | None) -> Finding | None:
    """A reply of names and prices alone is in no language, and misleads nobody."""
    detected = _detected(evidence)
    if not detected.likely or (not stated and _is_plainly_alike(evidence, detected)):
        return None
    if not (code := stated or shopper_language(evidence)):
        return None
    found, matches = is_reply_in(code, evidence)
    if matches or not (stated or detected.is_long):
        return None
    if code == language_code(evidence.shop.language) and _is_in_shops_words(evidence):
        return None
    is_sure = detected.is_long
    if not stated:
        # A few product words in a query say little of the shopper's language.
        catalog = language_code(evidence.shop.language)
        asked = [
            each
            for each in _WORD.findall(evidence.case.query)
            if fold(each) not in evidence.shop.vocabulary
        ]
        is_clear = _detect(asked, catalog).is_long
        if code != catalog and not is_clear:
            return None
        is_sure = next(iter(detected.likely.values())) > 2 * detected.likely.get(code, 0)
        is_sure &= is_clear or len(_WORD.findall(evidence.case.query)) > len(asked)
    evidence_text = f"the shopper wrote in {LANGUAGE_NAMES.get(code, code)}, and this is {found}"
    return Finding("wrong_language", is_sure, evidence.trace.reply[:60].strip(), evidence_text)


def _is_in_shops_words(evidence: Evidence) -> bool:
    """Such as "Yes, it's beige", which a detector may take for German."""
    shop = evidence.shop
    is_english = language_code(shop.language) == "en"
    said = (word.lower() for word in _WORD.findall(evidence.trace.reply) if len(word) > 2)
    return all(word in shop.vocabulary or (is_english and word in plain_words()) for word in said)


def _is_plainly_alike(evidence: Evidence, detected: Detected) -> bool:
    """Whether the reply is English, and the query too since half its words are everyday ones."""
    if next(iter(detected.likely)) != "en" or language_code(evidence.shop.language) != "en":
        return False
    said = evidence.case.query.lower().split()
    words = (word.strip(".,?!") for word in said if len(word) > 2)
    return sum(word in plain_words() for word in words) * 2 >= len(said)


def _stated(evidence: Evidence) -> str | None:
    given = evidence.case.expected.get("response_language")
    return language_code(given) if isinstance(given, str) else None


def _detected(evidence: Evidence) -> Detected:
    if Detected not in evidence.memo:
        reply = evidence.trace.reply
        text = _SLUG.sub(" ", _LINK.sub(" ", reply))
        found = [] if _NO_LANGUAGE.fullmatch(reply) else _WORD.findall(text)
        products = (each for trace in evidence.traces for each in trace.retrieved.values())
        names = _name_words(tuple((each.name, each.brand) for each in products) if found else ())
        # Capitalised words of retrieved titles are pieces of names, even out of order.
        own = [
            word
            for word in found
            if word.islower() or not (word.lower() in names or (word.isupper() and len(word) == 3))
        ]
        languages = (language_code(evidence.shop.language), *filter(None, [_stated(evidence)]))
        evidence.memo[Detected] = _detect(own, *languages)
    detected: Detected = evidence.memo[Detected]
    return detected


@lru_cache(maxsize=64)
def _name_words(titles: tuple[tuple[str, str | None], ...]) -> frozenset[str]:
    return frozenset().union(*starmap(_words_of, titles))


@lru_cache(maxsize=4096)
def _words_of(title: str, brand: str | None) -> frozenset[str]:
    name = f"{title} {brand or ''}"
    return frozenset((*words(name), *_WORD.findall(name.lower())))


def _detect(said: Iterable[str], *also: str) -> Detected:
    """Of the words in the script that most of the text is in."""
    kept = list(said)
    if not kept:
        return Detected({}, False)
    if all(map(str.isascii, kept)):
        plain, long = plain_words(), [word.lower() for word in kept if len(word) > 2]
        known = sum(word in plain or singular(word) in plain for word in long)
        if known >= max(1, _PLAINLY_ENGLISH * len(long)):
            return Detected({"en": 1.0}, len(kept) >= _FEWEST_WORDS)
    weights: Counter[str] = Counter()
    for word in kept:
        weights[script_of(word)] += len(word)
    main = max(weights, key=lambda script: weights[script] * _DENSITY.get(script, _OTHER_DENSITY))
    kept = [word for word in kept if script_of(word) == main]
    # An even sample, so that a long reply is not judged by its greeting.
    sample = " ".join(kept[:: len(kept) // _LONGEST_SAMPLE + 1])
    found = confidences(sample, (*LANGUAGE_NAMES, *also))
    is_long = len(kept) >= _FEWEST_WORDS or (main != "LATIN" and weights[main] >= _FEWEST_WORDS)
    return Detected({code: share for code, share in found.items() if share}, is_long)
