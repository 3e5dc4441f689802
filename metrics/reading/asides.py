"""Products that a reply mentions without putting them forward."""

import re
from collections.abc import Callable, Collection

from harness.product import Product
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
    r"\b(?:too (?:expensive|pricey|dear)|(?:over|above|beyond|outside|exceed\w*|out of|\w+n't fit"
    r"|miss\w*|past|breaks?|busts?|blows?|(?:more|higher) than) (?:\S+ ){0,3}?"
    r"(?:budget|limit|range|cap|ceiling|max\w*|you wanted)|(?:is (?:over|above)|exceeds) \S \d)"
)
_CONTRASTS = re.compile(
    r"\b(?:over|above|beyond|outside|too (?![.,!])|but|though|although|however|others|next|rest"
    r"|(?:costs?|are|is) (?:\w+ ){0,2}more|more than|pricier|dearer|expensive|start\w* (?:at|from)"
    r"|jumps?|hefty|steep|cheaper than|\w+n't|not|unfortunately|sadly)\b"
)
_DENIED = re.compile(r"(?<!why )\b(?:not|no|never) (?:the |an? )?$")
_URGED = re.compile(r"\b(?:worth|stretch\w*|consider|recommend|splurge|best)\b")
_PRAISES = re.compile(
    r"\b(?:suggest\w*|picks?|favou?rite|like|love|great|good|nice|solid|excellent|ideal|perfect|get"
    r"|try|go (?:with|for)|check out|look|also|another|options?|choice|alternative\w*)\b"
)

# A sentence, a name in it, and the products that the name may mean.
_Mentioned = tuple[Sentence, Mention, Collection[Product]]


def without_asides(
    mentioned: list[_Mentioned], preferred: Callable[[Product], bool]
) -> list[_Mentioned]:
    """Beside products that fit, prose often tells what lies past the budget without offering it."""
    fitting = [
        (each, product) for each, _, found in mentioned for product in filter(preferred, found)
    ]
    dearest = max((product.price or 0 for _, product in fitting), default=0)
    offering = {sentence.text for sentence, _ in fitting}

    def is_aside(text: str, products: Collection[Product]) -> bool:
        if not fitting or any(map(preferred, products)):
            return False
        if text.startswith(BULLET) or _URGED.search(text):
            return False
        is_dearer = all((product.price or 0) > dearest for product in products)
        is_only_reported = text not in offering and not _PRAISES.search(text)
        return bool(_CONTRASTS.search(text)) or (is_dearer and is_only_reported)

    return [each for each in mentioned if not is_aside(each[0].text, each[2])]


def is_ruled_out(sentence: Sentence, position: int) -> bool:
    text, after = sentence.text, sentence.words_after(position)
    if _RULED_OUT_BEFORE.search(clause_before(text, position)):
        return True
    if _DENIED.search(text[max(0, position - 20) : position]):
        return True
    if _RULED_OUT_AFTER.search(after):
        return True
    dear = _TOO_DEAR.search(after)
    if not dear or is_negated_closely(after, dear.start()):
        return False
    is_listed = text.startswith(BULLET) and NAME_MARK not in text[:position]
    return not (is_listed or _URGED.search(text))
