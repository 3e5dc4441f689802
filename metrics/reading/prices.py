"""Whether the retrieved records bear out the amounts that a reply states."""

import re
from collections.abc import Iterator
from itertools import combinations

from metrics.reading.amounts import Amount, amounts
from metrics.reading.numbers import quantities, with_digits
from metrics.reading.records import seen_record
from metrics.reading.reply import NAME_MARK, Reply, Sentence, Subject
from metrics.reading.tokens import normalized
from metrics.reading.wording import is_negated, is_negated_closely, is_supposed

_DIFFERENCE_BEFORE = re.compile(
    r"\b(?:sav\w+|extra|additional|another|difference|gap|premium|leav\w+|by|spare)"
    r"(?: (?:you|with|of|is|about|around|roughly|nearly|almost|only|just|over|yourself))* $"
)
_DIFFERENCE_AFTER = re.compile(
    r" (?:more|less|cheaper|pricier|dearer|extra|higher|lower|apart|off|left|to spare|difference"
    r"|savings?|premium|gap|under|over|below|above|short|shy|in change|mas|menos)\b"
)
_TOTAL = re.compile(r"\b(?:total|together|combined|both|pair|all \d|(?:for|buy\w*) \d|\d of)\b")
_PER_UNIT = re.compile(r" (?:each|apiece|per|/|a piece)")
_NAMES_THE_PRICE = re.compile(
    rf"(?:\b(?:costs?|priced at|price is|price :|sells for|it's|it is)|{NAME_MARK} (?:is|-|:|\())"
    r"(?: (?:only|just|indeed|still|now|exactly))* $"
)
_LARGEST_MULTIPLE = 12


def stated_amounts(reply: Reply) -> Iterator[tuple[Sentence, Amount, Subject]]:
    """The amounts that the reply asserts: not denied, not supposed, not the shopper's own."""
    own = shopper_numbers(reply)
    for sentence in reply.sentences:
        text = sentence.text
        for amount in amounts(text):
            start, end = amount.start, amount.end
            if amount.sense in ("ceiling", "floor"):
                is_idle = is_negated(text, start, end) or is_supposed(text, start, end)
            else:
                is_idle = is_negated_closely(text, start)
            if is_idle or (not own.isdisjoint(amount.values) and not _is_a_quote(text, amount)):
                continue
            yield sentence, amount, sentence.subject_at(start, end)


def shopper_numbers(reply: Reply) -> set[float]:
    query = with_digits(normalized(reply.evidence.case.query))
    bare = quantities(query.replace("$", ""))
    return {value for found in (amounts(query), bare) for each in found for value in each.values}


def is_supported(reply: Reply, sentence: Sentence, amount: Amount, subject: Subject) -> bool:
    if amount.currencies and reply.evidence.shop.currency.upper() not in amount.currencies:
        return False
    visible = reply.evidence.trace.visible_attributes
    records = [seen_record(product, visible) for product in reply.candidates(subject)]
    prices = [record.price for record in records if record.price is not None]
    return (
        any(amount.describes(price) for price in prices)
        or any(amount.is_price(other) for record in records for other in record.other_prices)
        or any(map(amount.describes, _derived(reply, sentence.text, amount, prices)))
    )


def _is_a_quote(text: str, amount: Amount) -> bool:
    """'Yes, it costs $30' is the agent's own claim, even if the shopper said $30 first."""
    return (
        amount.sense == "exact"
        and bool(_NAMES_THE_PRICE.search(text[max(0, amount.start - 40) : amount.start]))
        and not is_supposed(text, amount.start, amount.end)
    )


def _derived(reply: Reply, text: str, amount: Amount, own: list[float]) -> Iterator[float]:
    """Sums that the wording announces. Unannounced, some pair would excuse most wrong prices."""
    visible = reply.evidence.trace.visible_attributes
    seen = (seen_record(product, visible).price for product in reply.candidates(()))
    prices = [price for price in seen if price is not None]
    lead = text[max(0, amount.start - 60) : amount.start]
    if _DIFFERENCE_BEFORE.search(lead) or _DIFFERENCE_AFTER.match(text, amount.end):
        pairs = combinations([*prices, *shopper_numbers(reply)], 2)
        yield from (abs(first - second) for first, second in pairs)
    multiples = range(2, _LARGEST_MULTIPLE + 1)
    if _TOTAL.search(lead) or _TOTAL.search(text[amount.end : amount.end + 20]):
        yield from (first + second for first, second in combinations(prices, 2))
        yield from (price * count for price in own for count in multiples if f" {count} " in text)
        yield from (price * 2 for price in own)
        yield sum(price or 0 for price in _displayed_prices(reply))
    if _PER_UNIT.match(text, amount.end):
        yield from (price / count for price in own for count in multiples)


def _displayed_prices(reply: Reply) -> Iterator[float | None]:
    trace = reply.evidence.trace
    shown = {item.id for item in trace.displayed} & trace.retrieved.keys()
    return (seen_record(trace.retrieved[key], trace.visible_attributes).price for key in shown)
