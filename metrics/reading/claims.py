"""The claims of a reply that rules can check: ids, prices, quantities, looks and flags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from metrics.base import Facts
from metrics.reading.featured import featured_products
from metrics.reading.flags import flag_statements
from metrics.reading.numbers import quantities
from metrics.reading.prices import is_supported, stated_amounts
from metrics.reading.records import Record
from metrics.reading.reply import Reply
from metrics.reading.sentences import Sentence, Subject
from metrics.reading.tokens import stemmed
from metrics.reading.wording import COLORS, MATERIALS, is_asserted

_LOOKS = "|".join((*COLORS, *MATERIALS))
_LOOK = re.compile(
    rf"\b(?:(?:in|is|it's|colou?r :|material :|made (?:of|from)) (?:an? )?(?:stainless )?"
    rf"(?P<after>{_LOOKS})|(?P<before>{_LOOKS})(?= (?:finish|colou?r|body|construction)))\b"
    r"(?! free)"
)
_SAME_LOOK = {"grey": "gray", "gray": "grey", "aluminium": "aluminum", "aluminum": "aluminium"}
_LOOSE = re.compile(
    r"(?:\b(?:over|under|than|above|below|least|about|around|roughly|nearly|almost|every|extra"
    r"|another|within|by|short of|shy of)|~) $"
)
_RIVAL = re.compile(r"\b(?:than|versus|vs|unlike|over|to|or) the $")
_COMPARED = re.compile(r" (?:more|less|longer|shorter|larger|smaller|bigger|wider|extra|\+)")


class Claim(Facts):
    claim: str
    supported: bool


class _Finding(NamedTuple):
    said: str
    subject: Subject
    supported: bool


def read_claims(reply: Reply) -> list[Claim]:
    findings = [*_prices(reply), *_attributes(reply)]
    claims = {
        f"{_about(subject)}: {said}": supported
        for said, subject, supported in sorted(findings, key=lambda each: not each.supported)
    }
    featured = featured_products(reply.evidence, reply=reply)
    described = {product.id for finding in findings for product in finding.subject}
    # Having a product is no second claim beside its price, or true prices would count twice.
    hits = reply.evidence.trace.retrieved.values()
    described |= {hit.id for hit in hits if hit.price in reply.stated_values}
    claims |= {f"the shop has {key}": True for key in featured.ids if key not in described}
    claims |= {f"the shop has {key}": False for key in featured.never_retrieved}
    return [Claim(claim=claim, supported=supported) for claim, supported in claims.items()]


def _about(subject: Subject) -> str:
    return " or ".join(product.id for product in subject[:3]) or "some product"


def _prices(reply: Reply) -> Iterator[_Finding]:
    for sentence, amount, subject in stated_amounts(reply):
        said = "price" if amount.sense == "exact" else f"price ({amount.sense})"
        supported = is_supported(reply, sentence, amount, subject)
        yield _Finding(f"{said} {amount.values[0]:.2f}", subject, supported)


def _attributes(reply: Reply) -> Iterator[_Finding]:
    flags = sorted({flag for record in reply.records() for flag in record.flags})
    for sentence in reply.sentences:
        found = (
            *_quantities(reply, sentence),
            *_looks(reply, sentence),
            *_flags(reply, sentence, flags),
        )
        # Said of no product in particular, it may be advice: "a family needs 2 liters".
        yield from (each for each in found if each.subject or each.supported or sentence.shown)


def _witnesses(reply: Reply, sentence: Sentence, start: int, subject: Subject) -> list[Record]:
    """The records that can bear out what is said at `start`."""
    # "Than the 2 L" turns to another product, and so may a price that is another's.
    if not subject or sentence.is_loosely_tied(start) or _RIVAL.search(sentence.text, 0, start):
        return reply.records()
    hits = () if sentence.mentions or sentence.shown else reply.evidence.trace.retrieved.values()
    return reply.records((*subject, *(hit for hit in hits if hit.price in sentence.stated_values)))


def _quantities(reply: Reply, sentence: Sentence) -> Iterator[_Finding]:
    text, last_end = sentence.text, len(sentence.text)
    for quantity in quantities(text):
        start, end = quantity.start, quantity.end
        if quantity.unit is None or not is_asserted(text, start, end):
            continue
        subject = sentence.subject_at(start, end)
        supported = any(record.gives(quantity) for record in reply.records(subject)) or any(
            each.unit and quantity.equals(each)
            for record in _witnesses(reply, sentence, start, subject)
            for each in record.quantities
        )
        # As in "1 litre (34 oz)". The first figure is the one to check.
        is_restated = start - last_end == len(" ( ") and text.endswith("( ", 0, start)
        is_rough = _LOOSE.search(text[max(0, start - 12) : start]) or _COMPARED.match(text, end)
        is_loose, last_end = is_restated or is_rough, end
        if supported or not (is_loose or any(map(quantity.equals, reply.shopper_quantities))):
            yield _Finding(text[start:end], subject, supported)


def _looks(reply: Reply, sentence: Sentence) -> Iterator[_Finding]:
    for found in _LOOK.finditer(sentence.text):
        if is_asserted(sentence.text, found.start(found.lastgroup or 0), found.end()):
            look, subject = found["after"] or found["before"], sentence.subject_at(*found.span())
            spellings = stemmed(f"{look} {_SAME_LOOK.get(look, '')}")
            seen = "".join(
                each.stems for each in _witnesses(reply, sentence, found.start(), subject)
            )
            yield _Finding(look, subject, any(f" {word} " in seen for word in spellings))


def _flags(reply: Reply, sentence: Sentence, flags: list[str]) -> Iterator[_Finding]:
    for flag in flags:
        for start, is_on, subject in flag_statements(sentence, flag):
            witnesses = _witnesses(reply, sentence, start, subject)
            records = [record for record in witnesses if flag in record.flags]
            if records:
                supported = any(record.flags[flag] == is_on for record in records)
                yield _Finding(flag if is_on else f"not {flag}", subject, supported)
