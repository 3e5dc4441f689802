"""Which products a reply puts forward."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from harness.product import Product
from metrics.base import Evidence
from metrics.reading.amounts import Amount, amounts
from metrics.reading.asides import is_listed_apart, is_ruled_out, without_asides
from metrics.reading.ids import cited_ids
from metrics.reading.reply import Reply, read_reply
from metrics.reading.sentences import NAME_MARK, Mention, Sentence

_LOWEST = re.compile(r"\b(?:start\w*|begin\w*|from)(?: at)? $")
_DEFINITE = re.compile(r"\bthe(?=((?: [\w.]+){2,4}))")
_ENDS_A_ROW = re.compile(r"(?:\d (?:[,/-] )?(?:and |or |to )?|^\w+ : )$")
_NAME_THEN_PRICE = re.compile(
    r"(?: \w+){1,4}?(?: [(,] [\w. ]{1,30}(?: \))?)?(?: [-:(|,]| at| for| is| costs){1,2} "
)


class Featured(NamedTuple):
    ids: list[str]
    never_retrieved: list[str]


def featured_products(
    evidence: Evidence, preferred: Callable[[Product], bool] = bool, reply: Reply | None = None
) -> Featured:
    """Displayed ids if there are any, else names. A shared name means a `preferred` product."""
    trace = evidence.trace
    shown = [item.id for item in trace.displayed]
    if not shown and trace.retrieved:
        reply = reply or read_reply(evidence)
        named = [*_named(reply, preferred), *_described(reply, preferred)]
        shown = [*_with_priced(reply, named, preferred), *_invented(reply)]
    cited = [citation.id for citation in cited_ids(trace.reply, evidence)]
    return Featured(
        ids=[key for key in dict.fromkeys(shown) if key in trace.retrieved],
        never_retrieved=[key for key in dict.fromkeys(shown + cited) if key not in trace.retrieved],
    )


def _named(reply: Reply, preferred: Callable[[Product], bool]) -> list[str]:
    mentioned = [
        (sentence, mention, _narrowed_by_price(sentence, mention))
        for sentence in reply.sentences
        for mention in sentence.mentions
        if mention.name.products
    ]
    mentioned = without_asides(reply, mentioned, preferred)
    chosen: dict[str, None] = {}
    # Sure names first, so that "the Atlas" refers to the Atlas that is named in full elsewhere.
    for sentence, mention, products in sorted(mentioned, key=lambda each: len(each[2])):
        if mention.name.form == "generic" and not _points_at_one(sentence, mention, products):
            continue
        fresh = [product for product in products if product.id not in chosen]
        if len(fresh) == len(products):
            first = next(filter(preferred, fresh), fresh[0])
            variants = _variants(reply, sentence, first, filter(preferred, fresh))
            chosen |= dict.fromkeys(product.id for product in (first, *variants))
        elif _lists_a_twin(sentence, mention):
            chosen |= dict.fromkeys(product.id for product in list(filter(preferred, fresh))[:1])
    return list(chosen)


def _described(reply: Reply, preferred: Callable[[Product], bool]) -> Iterator[str]:
    """'The travel kettle', where only one title has those words."""
    for sentence in reply.sentences:
        for found in _DEFINITE.finditer(sentence.text):
            product = reply.names.singled_out(found[1])
            if product and preferred(product) and not is_ruled_out(sentence, found.start()):
                yield product.id


def _with_priced(reply: Reply, named: list[str], preferred: Callable[[Product], bool]) -> list[str]:
    """Also what is picked out by its price: 'or in gray, for $34.99'."""
    chosen = dict.fromkeys(named)
    retrieved = reply.evidence.trace.retrieved.values()
    listed: set[Product] = set()
    for sentence in reply.sentences:
        for amount in filter(partial(_is_offered, sentence), sentence.amounts):
            priced = [product for product in retrieved if product.price in amount.values]
            if not priced and reply.shopper_amounts.isdisjoint(amount.values):
                priced = [each for each in retrieved if each.price and amount.is_price(each.price)]
            # Among equals, one that is named already, so that its price adds no second product.
            priced.sort(key=lambda product: (product.id not in chosen, not preferred(product)))
            if sentence.is_list_item:  # But each line of a list is another product.
                priced.sort(key=lambda product: product in listed or not preferred(product))
            meant = _meant_by(reply, sentence, amount, priced, preferred) if priced else []
            listed.update(meant if sentence.is_list_item else ())
            chosen |= dict.fromkeys(product.id for product in meant)
    return list(chosen)


def _meant_by(
    reply: Reply,
    sentence: Sentence,
    amount: Amount,
    priced: list[Product],
    preferred: Callable[[Product], bool],
) -> list[Product]:
    """Prose often cites the price of what it leaves out, so there only `preferred` ones count."""
    said = _said_before(sentence, amount)
    best = max(priced, key=lambda product: reply.names.overlap(product, said))
    if reply.names.overlap(best, said):
        is_meant = preferred(best) or (
            sentence.is_list_item and not is_listed_apart(reply, sentence, amount.start)
        )
    else:
        is_named = any(mention.name.form != "generic" for mention in sentence.mentions)
        is_anothers = is_named and not sentence.is_loosely_tied(amount.start)
        is_echo = not reply.shopper_amounts.isdisjoint(amount.values)
        # A bare row of prices names nothing.
        is_bare = len(sentence.amounts) > 1 and _ENDS_A_ROW.search(sentence.text, 0, amount.start)
        is_meant = preferred(best) and not (is_bare or is_anothers or is_echo)
    return [best, *filter(preferred, _variants(reply, sentence, best, priced))] if is_meant else []


def _variants(
    reply: Reply, sentence: Sentence, of: Product, among: Iterable[Product]
) -> Iterator[Product]:
    """Told apart here or in the next sentence: 'It comes in black or white.'"""
    names = (mention.words for mention in sentence.mentions)
    text = " ".join((sentence.text, reply.sequel(sentence), *names))
    return (each for each in among if reply.names.is_variant_named(each, of, text))


def _is_offered(sentence: Sentence, amount: Amount) -> bool:
    text = sentence.text
    is_lowest = _LOWEST.search(text, max(0, amount.start - 20), amount.start)
    if is_lowest or amount.sense in ("ceiling", "floor"):
        return False
    name = text.rfind(NAME_MARK, 0, amount.start)
    return not (
        is_ruled_out(sentence, amount.start) or (name >= 0 and is_ruled_out(sentence, name))
    )


def _said_before(sentence: Sentence, amount: Amount) -> str:
    names = [each.words for each in sentence.mentions if each.position < amount.start]
    return " ".join((*names[-1:], sentence.text[max(0, amount.start - 200) : amount.start]))


def _invented(reply: Reply) -> Iterator[str]:
    """A retrieved brand, then a name that no record has, at a price that no record has."""
    prices = [record.price for record in reply.records() if record.price is not None]
    for sentence in reply.sentences:
        for mention in sentence.mentions:
            if mention.name.products or mention.name.form != "generic":
                continue
            after = sentence.words_after(mention.position)
            stated = next((each for each in amounts(after) if each.sense == "exact"), None)
            if (
                stated
                and _NAME_THEN_PRICE.fullmatch(after, 0, stated.start)
                and not any(map(stated.is_price, prices))
                and reply.shopper_amounts.isdisjoint(stated.values)
                and not is_ruled_out(sentence, mention.position)
            ):
                yield f"{mention.words} {after.split()[0]}"


def _narrowed_by_price(sentence: Sentence, mention: Mention) -> Collection[Product]:
    products = mention.name.products
    if len(products) == 1:
        return products
    stated = [
        each for each in amounts(sentence.words_after(mention.position)) if each.sense == "exact"
    ]
    priced = [
        product
        for product in products
        if product.price is not None and any(each.is_price(product.price) for each in stated)
    ]
    return priced or products


def _lists_a_twin(sentence: Sentence, mention: Mention) -> bool:
    """Records that share a whole title can each have their own line in a list."""
    is_alone = len(sentence.mentions) == 1
    return mention.name.form == "full" and is_alone and sentence.heads_list_item(mention.position)


def _points_at_one(sentence: Sentence, mention: Mention, products: Collection[Product]) -> bool:
    """'The Norvik' can, but 'a Norvik kettle' only repeats the request."""
    is_definite = sentence.text.endswith("the ", 0, mention.position)
    is_priced = any(
        each.sense == "exact" for each in amounts(sentence.words_after(mention.position))
    )
    is_listed = sentence.heads_list_item(mention.position)
    return len(products) == 1 and (is_definite or is_priced or is_listed)
