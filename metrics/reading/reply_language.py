"""The language of a reply's own words, product names aside."""

import re
from collections import Counter
from collections.abc import Iterable

from metrics.base import Evidence, Undecided
from metrics.reading.detection import (
    LANGUAGE_NAMES,
    confidences,
    is_detectable,
    language_code,
    script_of,
)
from metrics.reading.reply import read_reply
from metrics.reading.tokens import Token, tokenize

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
# Small models reply with a broken tool call, "<nil>" or "No.", each of which a detector would name.
_NO_LANGUAGE = re.compile(r"(?:\w+:? ?)?\{.*\}|(?:</?\w+>\s*)+|\w{1,3}[.!]?", re.DOTALL | re.ASCII)


def is_reply_in(code: str, evidence: Evidence) -> tuple[str, bool] | Undecided:
    """The name of the language found, and whether the reply counts as being in `code`."""
    if not is_detectable(code):
        return Undecided(f"The rules judge can't detect the language '{code}'. Name an LLM judge.")
    reply = read_reply(evidence)
    # Capitalised words of retrieved titles are pieces of names, even out of order.
    prose = [t for t in reply.prose if t.raw.islower() or not reply.names.has_word(t)]
    catalog = language_code(evidence.shop.language)
    likely = _likelihoods(prose, code, catalog)
    if not likely or _NO_LANGUAGE.fullmatch(evidence.trace.reply):
        return "none", False
    best = max(likely, key=likely.__getitem__)
    own = likely.get(code, 0) + likely.get(_TWINS.get(code, ""), 0)
    matches = own >= likely[best] * _CLOSE_SECOND and own >= likely.get(catalog, 0)
    found = code if matches else best
    return LANGUAGE_NAMES.get(found, found), matches


def shopper_language(evidence: Evidence) -> str | None:
    """For a case that doesn't state it. None when the query is too short to tell."""
    likely = _likelihoods(tokenize(evidence.case.query), language_code(evidence.shop.language))
    return next((code for code, share in likely.items() if share >= _SURE_OF_QUERY), None)


def _likelihoods(tokens: Iterable[Token], *also: str) -> dict[str, float]:
    """Of the words in the script that most of the text is in."""
    words = [token.raw for token in tokens if token.is_word and not _has_digit(token.raw)]
    weights: Counter[str] = Counter()
    for word in words:
        weights[script_of(word)] += len(word)
    if not weights:
        return {}
    main = max(weights, key=lambda script: weights[script] * _DENSITY.get(script, _OTHER_DENSITY))
    kept = [word for word in words if script_of(word) == main]
    # An even sample, so that a long reply is not judged by its greeting.
    sample = " ".join(kept[:: len(kept) // _LONGEST_SAMPLE + 1])
    found = confidences(sample, (*LANGUAGE_NAMES, *also))
    return {code: share for code, share in found.items() if share}


def _has_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))
