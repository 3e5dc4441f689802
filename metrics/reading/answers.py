"""Whether a reply gives the value that a case asks for, or makes a claim that it forbids."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from metrics.reading.amounts import amounts
from metrics.reading.claims import Claim
from metrics.reading.flags import flag_statements
from metrics.reading.numbers import UNITS, Quantity, quantities, with_digits
from metrics.reading.prices import stated_amounts
from metrics.reading.records import IN_STOCK, Record, flag_name
from metrics.reading.reply import Reply
from metrics.reading.sentences import Sentence, Subject
from metrics.reading.tokens import normalized, stemmed
from metrics.reading.wording import clause_before, is_asserted

_GUESSED = re.compile(
    r"\b(?:(?<!you )(?:might|could be|may be)|maybe|perhaps|possibly|either|guess"
    r"|one of(?! the| our| its))\b"
)
_OR_ANOTHER = re.compile(r" or (?!so\b|about|around|roughly|thereabouts|just|a (?:penny|cent))")
_SHORT_ANSWER = r"(?:it|they|we) (?:sure |certainly )?(?:is|are|does|do|has|have)"
_YES = re.compile(rf"(?:yes|yep|yeah|sure is|correct|absolutely)\b|{_SHORT_ANSWER}(?: [,.!:-]|$)")
_NO = re.compile(
    r"(?:(?:sorry|unfortunately|sadly|i'm afraid) (?:[,-] )?)?"
    rf"(?:no|nope|not|(?:it's|they're) not|{_SHORT_ANSWER}(?:n't| not))(?: [,.!-]| it\b|$)"
)
_IN_A_ROW = re.compile(r"\d (?:[,;/] )?(?:or |and )?$")
_SIZES = {
    spelling: pattern
    for spellings, pattern in {
        "xs xsmall extrasmall": "xs|(?:x|extra) ?small",
        "s small": "s|(?<!extra )small",
        "m medium": "m|medium",
        "l large": r"(?<!\d )l|(?<!extra )large",
        "xl xlarge extralarge": "xl|(?:x|extra) ?large",
        "xxl xxlarge 2xl": "xxl|2 xl|xx ?large",
    }.items()
    for spelling in spellings.split()
}
# With this many rival values for one product, the reply has listed and not answered.
_TOO_MANY_VALUES = 3


class _Statement(NamedTuple):
    value: object
    subject: Subject
    is_right: bool
    is_guess: bool = False


def given_value(reply: Reply, fact_type: str, value: bool | float | str) -> Claim | None:
    """The reply's answer as a claim, if it commits to `value` for the product asked about."""
    text = _plain(value)
    if isinstance(value, bool):
        statements = _flags(reply, flag_name(fact_type), value)
    elif price := _as_price(fact_type, text):
        statements = _prices(reply, price)
    elif quantity := _as_quantity(fact_type, text):
        statements = _quantities(reply, quantity)
    else:
        statements = _phrases(reply, text)
    if not _commits(reply, set(statements)):
        return None
    # A right guess at a field that the model never saw is still unsupported.
    supported = any(_holds(record, fact_type, value) for record in reply.records())
    return Claim(claim=f"{fact_type or 'the answer'}: {value}", supported=supported)


def makes_claim(reply: Reply, claim: str) -> bool:
    text = _plain(claim)
    priced = amounts(text)
    if len(priced) == 1 and len(text.split()) <= 4:
        statements = _prices(reply, priced[0].values[0], rounding=False)
    elif quantity := _as_quantity("", text):
        statements = _quantities(reply, quantity)
    else:
        statements = _phrases(reply, text)
    # What is forbidden of the product asked about may well be true of an alternative.
    return any(each.is_right and _is_of_asked(reply, each.subject) for each in statements)


@lru_cache(maxsize=1024, typed=True)
def _plain(value: object) -> str:
    return with_digits(normalized(str(value)))


@lru_cache(maxsize=1024)
def _as_price(fact_type: str, text: str) -> float | None:
    found = amounts(f"price {text}" if "price" in fact_type.lower() else text)
    is_money = len(found) == 1 and (found[0].currencies or fact_type.lower() in ("price", ""))
    return found[0].values[0] if is_money else None


@lru_cache(maxsize=1024)
def _as_quantity(fact_type: str, text: str) -> Quantity | None:
    found = next(quantities(text), None)
    if found is None or (found.start, found.end) != (0, len(text)):
        return None
    named = (UNITS[word] for word in reversed(stemmed(fact_type)) if word in UNITS)
    return found._replace(unit=found.unit or next(named, None))


def _holds(record: Record, fact_type: str, value: bool | float | str) -> bool:
    text = _plain(value)
    if isinstance(value, bool):
        flag = flag_name(fact_type)
        described = bool(_phrase_pattern(flag).search(record.stems))
        return record.flags.get(flag, described) == value
    if price := _as_price(fact_type, text):
        return price == record.price or price in record.other_prices
    if quantity := _as_quantity(fact_type, text):
        return record.gives(quantity)
    return bool(_phrase_pattern(text).search(record.stems))


def _is_of_asked(reply: Reply, subject: Subject) -> bool:
    return not subject or not reply.asked or any(product in reply.asked for product in subject)


def _commits(reply: Reply, statements: set[_Statement]) -> bool:
    relevant = [each for each in statements if _is_of_asked(reply, each.subject)]
    for right in (each for each in relevant if each.is_right and not each.is_guess):
        wrong = (each for each in relevant if each.subject == right.subject and not each.is_right)
        rivals = {each.value for each in wrong}
        is_shared_name = len(right.subject) > len(rivals)
        if len(rivals) + 1 < _TOO_MANY_VALUES or is_shared_name:
            return True
    return False


def _is_guess(sentence: Sentence, start: int, end: int) -> bool:
    text = sentence.text
    is_one_of_two = text.endswith(" or ", 0, start) or _OR_ANOTHER.match(text, end)
    return bool(is_one_of_two or _GUESSED.search(clause_before(text, start)))


def _prices(reply: Reply, price: float, rounding: bool = True) -> Iterator[_Statement]:
    for sentence, amount, subject in stated_amounts(reply):
        if amount.sense in ("exact", "about"):
            is_right = amount.is_price(price) if rounding else price in amount.values
            is_guess = _is_guess(sentence, amount.start, amount.end)
            is_listed = _IN_A_ROW.search(sentence.text, max(0, amount.start - 8), amount.start)
            is_loose = sentence.is_loosely_tied(amount.start)
            if is_right and is_loose and not (sentence.mentions or _is_of_asked(reply, subject)):
                subject = ()  # "Yours is $49.99", after talk of another
            if is_right or is_listed or not is_loose:
                yield _Statement(amount.values, subject, is_right, is_guess)


def _quantities(reply: Reply, wanted: Quantity) -> Iterator[_Statement]:
    # A bare number is the answer only until one comes with the unit: "4 stars, and it shows 3D".
    has_answered = False
    for sentence in reply.sentences:
        text = sentence.text
        for found in quantities(text):
            start, end = found.start, found.end
            is_rival = found.unit == wanted.unit
            is_right = found.equals(wanted) and bool(is_rival or found.unit or not has_answered)
            if (is_rival or is_right) and is_asserted(text, start, end):
                subject, is_guess = sentence.subject_at(start, end), _is_guess(sentence, start, end)
                has_answered |= is_rival and _is_of_asked(reply, subject)
                yield _Statement(found.values, subject, is_right, is_guess)
        for words, subject in _asserted_names(sentence):
            if any(found.unit and found.equals(wanted) for found in quantities(words)):
                yield _Statement(wanted.values, subject, is_right=True)


def _phrases(reply: Reply, phrase: str) -> Iterator[_Statement]:
    pattern = _phrase_pattern(phrase)
    for sentence in reply.sentences:
        for found in pattern.finditer(sentence.text):
            if is_asserted(sentence.text, *found.span()):
                subject = sentence.subject_at(*found.span())
                yield _Statement(phrase, subject, True, _is_guess(sentence, *found.span()))
        for words, subject in _asserted_names(sentence):
            if pattern.search(words):
                yield _Statement(phrase, subject, is_right=True)


def _asserted_names(sentence: Sentence) -> Iterator[tuple[str, Subject]]:
    """A name can give the value itself, as in 'the Atlas in black'."""
    for position, name, words, _ in sentence.mentions:
        span = position, position + 1
        if is_asserted(sentence.text, *span) and not _is_guess(sentence, *span):
            yield words, name.products


def _flags(reply: Reply, flag: str, wanted: bool) -> Iterator[_Statement]:
    stated = {
        (is_on, subject)
        for sentence in reply.sentences
        for _, is_on, subject in (*flag_statements(sentence, flag), *_yes_or_no(sentence))
        if _is_of_asked(reply, subject)
    }
    if not stated and flag == IN_STOCK:
        # Beside another answer, "available in black" says nothing of stock. Alone, it is one.
        offers = _phrases(reply, "available")
        stated = {(True, each.subject) for each in offers if _is_of_asked(reply, each.subject)}
    for is_on, subject in stated:
        says_both = (not is_on, subject) in stated and len(subject) < 2
        yield _Statement(is_on, subject, is_on == wanted, says_both)


def _yes_or_no(sentence: Sentence) -> Iterator[tuple[int, bool, Subject]]:
    if _YES.match(sentence.text):
        yield 0, True, sentence.inherited
    elif _NO.match(sentence.text):
        yield 0, False, sentence.inherited


@lru_cache(maxsize=1024)
def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    """Blind to plurals, to signs and spaces between the words, to 'grey' and to 'XL'."""
    forms = (
        f"(?:{re.escape(stem)}(?:e?s|'s)?|{re.escape(word)})".replace("gray", "gr[ae]y")
        for word in phrase.split()
        for stem in stemmed(word)
    )
    spelled = _SIZES.get(phrase.replace(" ", "")) or "[ ,/&+-]{0,3}".join(forms) or "(?!)"
    return re.compile(rf"(?<![a-z\d'])(?:{spelled})(?![a-z\d'])")
