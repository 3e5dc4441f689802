"""Which products a reply puts forward."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from harness.product import Product
from metrics.base import Evidence
from metrics.reading.amounts import amounts
from metrics.reading.ids import cited_ids
from metrics.reading.reply import Reply, read_reply
from metrics.reading.sentences import NAME_MARK, Mention, Sentence
from metrics.reading.tokens import BULLET
from metrics.reading.wording import clause_before, is_negated_closely

_NOT = r"(?:\w+n't|not)"
_RULED_OUT_BEFORE = re.compile(
    r"\b(?:skip\w*|(?:left|leave|leaving|ruled|filtered) (?:out|off)|exclud\w+|omit\w*|ignor\w+"
    r"|avoid\w*|dropped|passed (?:on|over)|steer clear|stay away|unlike|instead of|rather than"
    rf"|except|{_NOT} (?:\w+ )?(?:recommend|suggest|includ|find|have|carry|bother|buy|list)\w*"
    r"|search(?:ed|ing)? for|look(?:ed|ing) for|(?:let me|i'll) (?:check|look|search|find))\b"
)
_RULED_OUT_AFTER = re.compile(
    r"\b(?:(?:left|leave|leaving|ruled) (?:\w+ )?(?:out|off)|skipped|excluded|omitted"
    rf"|skip (?:it|that|them)|{_NOT} (?:recommend|suggest|list)\w*|so (?:it's|it is) out(?! of)"
    rf"|{_NOT} (?:\w+ )?(?:what you|a (?:good )?(?:fit|match)|suitable|make the (?:cut|list))"
    r"|(?:only|just) an accessory"
    r"|(?:but|though) (?:that|it)(?: isn't|'s not| is not) (?:\w+ly )?an? (?!bad|big|huge|lot))"
)
_TOO_DEAR = re.compile(
    r"\b(?:too (?:expensive|pricey|dear)|(?:over|above|beyond|outside|exceeds?|out of|\w+n't fit) "
    r"(?:\S+ ){0,3}?(?:budget|limit|range)|(?:is (?:over|above)|exceeds) \S \d)"
)
_DENIED = re.compile(r"(?<!why )\b(?:not|no|never) (?:the |an? )?$")
_URGED = re.compile(r"\b(?:worth|stretch\w*|consider|recommend|splurge|best)\b")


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
        shown = _named(reply or read_reply(evidence), preferred)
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
        if mention.name.products and not _is_ruled_out(sentence, mention)
    ]
    chosen: dict[str, None] = {}
    # Sure names first, so that "the Atlas" refers to the Atlas that is named in full elsewhere.
    for sentence, mention, products in sorted(mentioned, key=lambda each: len(each[2])):
        if mention.name.form == "generic" and not _points_at_one(sentence, mention, products):
            continue
        fresh = [product for product in products if product.id not in chosen]
        if len(fresh) == len(products):
            chosen[next(filter(preferred, fresh), fresh[0]).id] = None
        elif _lists_a_twin(sentence, mention):
            chosen |= dict.fromkeys(product.id for product in list(filter(preferred, fresh))[:1])
    return list(chosen)


def _own_words(sentence: Sentence, mention: Mention) -> str:
    """From a name up to the next."""
    return sentence.text[mention.position + 1 : mention.position + 200].partition(NAME_MARK)[0]


def _narrowed_by_price(sentence: Sentence, mention: Mention) -> Collection[Product]:
    products = mention.name.products
    if len(products) == 1:
        return products
    stated = [
        amount for amount in amounts(_own_words(sentence, mention)) if amount.sense == "exact"
    ]
    priced = [
        product
        for product in products
        if product.price is not None and any(each.is_price(product.price) for each in stated)
    ]
    return priced or products


def _is_listed(sentence: Sentence, mention: Mention) -> bool:
    return mention is sentence.mentions[0] and sentence.text.startswith(BULLET)


def _lists_a_twin(sentence: Sentence, mention: Mention) -> bool:
    """Records that share a whole title can each have their own line in a list."""
    is_alone = len(sentence.mentions) == 1
    return mention.name.form == "full" and is_alone and _is_listed(sentence, mention)


def _points_at_one(sentence: Sentence, mention: Mention, products: Collection[Product]) -> bool:
    """'The Norvik' can, but 'a Norvik kettle' only repeats the request."""
    is_definite = sentence.text.endswith("the ", 0, mention.position)
    is_priced = any(each.sense == "exact" for each in amounts(_own_words(sentence, mention)))
    return len(products) == 1 and (is_definite or is_priced or _is_listed(sentence, mention))


def _is_ruled_out(sentence: Sentence, mention: Mention) -> bool:
    text, after = sentence.text, _own_words(sentence, mention)
    if _RULED_OUT_BEFORE.search(clause_before(text, mention.position)):
        return True
    if _DENIED.search(text[max(0, mention.position - 20) : mention.position]):
        return True
    if _RULED_OUT_AFTER.search(after):
        return True
    dear = _TOO_DEAR.search(after)
    if not dear or is_negated_closely(after, dear.start()):
        return False
    return not (_is_listed(sentence, mention) or _URGED.search(text))
