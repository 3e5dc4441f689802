"""Whether the retrieved records bear out the amounts that a reply states."""

import re
from collections.abc import Iterator
from itertools import combinations

from metrics.reading.amounts import Amount
from metrics.reading.records import Record
from metrics.reading.reply import Reply
from metrics.reading.sentences import NAME_MARK, Sentence, Subject
from metrics.reading.wording import is_asserted, is_negated_closely, is_supposed

_DIFFERENCE_BEFORE = re.compile(
    r"\b(?:sav\w+|extra|additional|another|difference|gap|premium|leav\w+|by|spare)"
    r"(?: (?:you|with|of|is|about|around|roughly|nearly|almost|only|just|over|yourself))* $"
)
_DIFFERENCE_AFTER = re.compile(
    r" (?:more|less|cheaper|pricier|dearer|extra|higher|lower|apart|off|left|remain\w+|to spare"
    r"|difference|savings?|premium|gap|under|over|below|above|short|shy|in change|mas|menos)\b"
)
_TOTAL = re.compile(
    r"\b(?:total\w*|together|combined|bundle|both|pair|all \d|(?:for|buy\w*) \d|\d of|plus"
    r"|add(?:ing)?(?! on)|would (?:be|come|cost|run))\b| \+ "
)
_PER_UNIT = re.compile(r" (?:each|apiece|per|/|a (?:piece|pair|year|month|day))")
_NAMES_THE_PRICE = re.compile(
    rf"(?:\b(?:costs?|priced at|price is|price :|sells for|it's|it is)|{NAME_MARK} (?:is|-|:|\())"
    r"(?: (?:only|just|indeed|still|now|exactly))* $"
)
_SETS_A_PRICE = re.compile(rf"{_NAMES_THE_PRICE.pattern}|(?:{NAME_MARK} (?:for|,)|\bat|\|) $")
_BUDGET_ADVICE = re.compile(
    r"\b(?:(?:budget|limit) (?:\w+ ){0,2}(?:to|of)|stretch(?:ing)? to|go(?:ing)? (?:up )?to"
    r"|(?:can|could|to) spend)(?: about| around| closer to)?(?: \S \d+ (?:-|to|or))? $"
)
_LARGEST_MULTIPLE = 12
_MOST_IN_A_TOTAL = 30


def stated_amounts(reply: Reply) -> Iterator[tuple[Sentence, Amount, Subject]]:
    """The amounts that the reply asserts, each with what it is said of."""
    for sentence in reply.sentences:
        mentions = sentence.mentions
        is_paired = "respectively" in sentence.text and len(sentence.amounts) == len(mentions)
        for index, amount in enumerate(sentence.amounts):
            if is_paired:
                subject = mentions[index].name.products
            else:
                subject = sentence.subject_at(amount.start, amount.end)
            if _is_meant(sentence.text, amount) and not _is_echo(reply, sentence, amount, subject):
                yield sentence, amount, subject


def is_supported(reply: Reply, sentence: Sentence, amount: Amount, subject: Subject) -> bool:
    if amount.currencies and reply.evidence.shop.currency not in amount.currencies:
        return False
    records = reply.records(() if sentence.is_loosely_tied(amount.start) else subject)
    prices = _prices_of(records)
    return (
        any(map(amount.describes, prices))
        or (not amount.currencies and _is_a_quantity(amount, records))
        or any(amount.is_price(other) for record in records for other in record.other_prices)
        or any(map(amount.describes, _derived(reply, sentence.text, amount, records)))
    )


def _is_a_quantity(amount: Amount, records: list[Record]) -> bool:
    """A bare '0.25' looks like a price, and may be a size that the record gives."""
    return any(each.values == amount.values for record in records for each in record.quantities)


def _prices_of(records: list[Record]) -> list[float]:
    return [record.price for record in records if record.price is not None]


def _is_meant(text: str, amount: Amount) -> bool:
    if amount.sense in ("ceiling", "floor"):
        return is_asserted(text, amount.start, amount.end)
    lead = _lead(text, amount)
    is_wished = is_supposed(text, amount.start, amount.end) and not _SETS_A_PRICE.search(lead)
    is_advice = amount.values[0].is_integer() and (is_wished or _BUDGET_ADVICE.search(lead))
    return not (is_advice or is_negated_closely(text, amount.start))


def _is_echo(reply: Reply, sentence: Sentence, amount: Amount, subject: Subject) -> bool:
    """The shopper's own amount. But 'yes, it costs $30' is the agent's, whoever said it first."""
    if reply.shopper_amounts.isdisjoint(amount.values):
        return False
    if amount.sense != "exact" or is_supposed(sentence.text, amount.start, amount.end):
        return True
    is_the_price = any(product.price in amount.values for product in subject)
    return not (is_the_price or _NAMES_THE_PRICE.search(_lead(sentence.text, amount)))


def _lead(text: str, amount: Amount) -> str:
    return text[max(0, amount.start - 50) : amount.start]


def _derived(reply: Reply, text: str, amount: Amount, records: list[Record]) -> Iterator[float]:
    """Sums that the wording announces, since some pair of hits would excuse most wrong prices."""
    own, prices = _prices_of(records), _prices_of(reply.records())
    lead = _lead(text, amount)
    if _DIFFERENCE_BEFORE.search(lead) or _DIFFERENCE_AFTER.match(text, amount.end):
        pairs = combinations([*prices, *reply.shopper_amounts], 2)
        yield from (abs(first - second) for first, second in pairs)
    multiples = range(2, _LARGEST_MULTIPLE + 1)
    if _TOTAL.search(lead) or _TOTAL.search(text[amount.end : amount.end + 20]):
        yield from (first + second for first, second in combinations(prices, 2))
        yield from (price * count for price in own for count in multiples if f" {count} " in text)
        yield from (price * 2 for price in own)
        yield from map(sum, combinations(prices[:_MOST_IN_A_TOTAL], 3))
    if amount.sense in ("exact", "about") and not _SETS_A_PRICE.search(lead):
        # Unannounced, a sum may draw only on the subject's price and those that are given.
        stated = reply.stated_values.intersection(prices).union(own if len(own) == 1 else ())
        yield from (abs(a - b) for a, b in combinations(stated | reply.shopper_amounts, 2))
        yield from map(sum, combinations(stated, 2))
        yield from (price * count for price in stated for count in multiples if f"{count} " in lead)
    if _PER_UNIT.match(text, amount.end):
        sizes = {each.values[0] for record in records for each in record.quantities} - {0}
        yield from (price / count for price in own for count in (*multiples, *sizes))
