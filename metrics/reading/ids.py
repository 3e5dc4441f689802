"""Product ids that a reply cites in its text."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from metrics.base import Evidence

_LABEL = r"(?:id|sku|objectid|(?:item|product|article|ref)\.?(?: (?:number|no\.?|code))?)\b"
_CANDIDATE = re.compile(
    rf"(?<![\w$€£/.,-])(?:(?P<label>{_LABEL}|\#)[\s:#*`\"'=]{{0,5}}(?:is )?)?"
    r"(?P<id>(?(label)\w|(?=[A-Za-z_-]{0,40}\d)\w)[\w-]{0,79})(?![\w-]|[.,]\d)",
    re.IGNORECASE,
)
_SURE_LABELS = ("id", "sku", "objectid")
_DIGIT = re.compile(r"\d")
_SHAPE = str.maketrans("123456789", "0" * 9)
# Below these lengths a number is far more often a quantity or a rank than an id.
_SHORTEST_BARE_NUMBER = 5
_SHORTEST_ID = 3


class Citation(NamedTuple):
    start: int
    end: int
    id: str


def cited_ids(text: str, evidence: Evidence) -> Iterator[Citation]:
    """The ids of retrieved records, and whatever else is plainly put forward as an id."""
    for found in _CANDIDATE.finditer(text):
        cited, label = found["id"], (found["label"] or "").lower()
        too_short = len(cited) < (
            _SHORTEST_BARE_NUMBER if cited.isdigit() and not label else _SHORTEST_ID
        )
        if too_short and label not in _SURE_LABELS:
            continue
        if cited in evidence.trace.retrieved or _is_invented(cited, label, evidence):
            yield Citation(found.start(), found.end(), cited)


def _is_invented(cited: str, label: str, evidence: Evidence) -> bool:
    trace = evidence.trace
    if not _looks_like_an_id(cited, label, trace.retrieved):
        return False
    # A model number, a record's own SKU or an id that the shopper gave is no invention.
    sources = (evidence.case.query, *(str(trace.seen(hit)) for hit in trace.retrieved.values()))
    whole = re.compile(rf"\b{re.escape(cited)}\b", re.IGNORECASE)
    return not any(whole.search(source) for source in sources)


def _looks_like_an_id(cited: str, label: str, known: Collection[str]) -> bool:
    is_numbered = bool(_DIGIT.search(cited))
    is_slug = bool(label) and "-" in cited and any("-" in each for each in known)
    if label in _SURE_LABELS:
        return is_numbered or is_slug
    if not is_numbered or (cited.isdigit() and not label):
        return False
    shapes = (each.translate(_SHAPE) for each in known if len(each) == len(cited))
    return is_slug or cited.translate(_SHAPE) in shapes
