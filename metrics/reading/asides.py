"""Products that a reply mentions without putting them forward."""

import re
from collections.abc import Callable, Collection

from harness.product import Product
from metrics.reading.reply import Reply
from metrics.reading.sentences import NAME_MARK, Mention, Sentence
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
    r"\b(?:too (?:expensive|pricey|dear|much)|(?:over|above|beyond|outside|exceed\w*|out of"
    r"|\w+n't fit|miss\w*|past|breaks?|busts?|blows?|(?:more|higher) than) (?:\S+ ){0,3}?"
    r"(?:budget|limit|range|reach|cap|ceiling|max\w*|you wanted)"
    r"|(?:is (?:over|above)|exceeds) \S \d)"
)
# Where the words after a name stop being about it.
_MOVES_ON = re.compile(
    r";|\b(?:others?|rest|else|everything|anything|ones|(?:left out|skipped|excluded) (?!\W))"
)
_BETWEEN_NAMES = frozenset(("the", "and", "or", ",", NAME_MARK))
_CONTRASTS = re.compile(
    r"\b(?:over|above|beyond|outside|too (?![.,!])|but|though|although|however|others|next|rest"
    r"|(?:costs?|are|is) (?:\w+ ){0,2}more|than|pricier|dearer|expensive|start\w* (?:at|from)"
    r"|jumps?|hefty|steep|\w+n't|not|unfortunately|sadly|different|double|twice|compar\w+|context"
    r"|reference|exceed\w*|miss\w*|past|accessor\w+|instead)\b"
)
_DENIED = re.compile(r"(?<!why )\b(?:not|no|never) (?:the |an? )?$")
_URGED = re.compile(r"\b(?:worth(?! noting| knowing)|stretch\w*|consider|recommend|splurge)\b")
_PRAISES = re.compile(
    r"\b(?:suggest\w*|picks?|favou?rite|like|love|great|good|nice|solid|excellent|ideal|perfect|get"
    r"|try|go (?:with|for)|check out|look|also|another|options?|choice|alternative\w*|best|top"
    r"|buy|choose|take|grab|fits?|works?)\b"
)
_NEW_THOUGHT = re.compile(r";|\b(?:while|whereas|so(?! is| are| does))\b")
_GOES_ON = re.compile(r"(?:\W|but|however|sadly|unfortunately)*(?:it|that|they|those|both|at)\b")

# A sentence, a name in it, and the products that the name may mean.
Mentioned = tuple[Sentence, Mention, Collection[Product]]


def without_asides(
    reply: Reply, mentioned: list[Mentioned], preferred: Callable[[Product], bool]
) -> list[Mentioned]:
    """What fits is featured unless plainly ruled out. Beside it, what doesn't must be offered."""
    fitting = [
        (sentence, mention, products)
        for sentence, mention, products in mentioned
        if any(map(preferred, products)) and not _is_dismissed(sentence, mention.position)
    ]
    others = [
        (sentence, mention, products)
        for sentence, mention, products in mentioned
        if not any(map(preferred, products))
        and not is_ruled_out(sentence, mention.position)
        and (not fitting or _is_offered(reply, sentence, mention.position, fitting))
    ]
    return fitting + others


def is_ruled_out(sentence: Sentence, position: int) -> bool:
    """On any hint of it."""
    text, after = sentence.text, sentence.words_after(position)
    if _RULED_OUT_BEFORE.search(clause_before(text, position)) or _RULED_OUT_AFTER.search(after):
        return True
    if _DENIED.search(text[max(0, position - 20) : position]):
        return True
    return _is_too_dear(after) and not (sentence.heads_list_item(position) or _is_urged(text))


def is_listed_apart(reply: Reply, item: Sentence, position: int) -> bool:
    """Under a heading, or after a label, such as 'Over your budget:'."""
    above = reversed(reply.sentences[: item.number])
    heading = next((each.text for each in above if not (each.mentions or each.is_list_item)), "")
    label = item.text[:position].partition(NAME_MARK)[0]
    return _sets_aside(label) or (not heading.endswith((".", "!")) and _sets_aside(heading))


def _is_dismissed(sentence: Sentence, position: int) -> bool:
    """Only by words that govern the name: not by 'to avoid plastic, get the Nova'."""
    clause = clause_before(sentence.text, position)
    between = (clause[cue.end() :].split() for cue in _RULED_OUT_BEFORE.finditer(clause))
    own = _MOVES_ON.split(sentence.words_after(position))[0]
    return any(len(set(words) - _BETWEEN_NAMES) < 2 for words in between) or bool(
        _DENIED.search(clause) or _RULED_OUT_AFTER.search(own)
    )


def _is_offered(reply: Reply, sentence: Sentence, position: int, fitting: list[Mentioned]) -> bool:
    text = sentence.text
    if sentence.heads_list_item(position):
        return not is_listed_apart(reply, sentence, position)
    opening, closing = _NEW_THOUGHT.split(text[:position])[-1], _NEW_THOUGHT.split(text[position:])
    thought = opening + closing[0]
    if _is_urged(thought):
        return True
    sequel = reply.sequel(sentence)
    if _CONTRASTS.search(text) or (_GOES_ON.match(sequel) and _sets_aside(sequel)):
        return False
    is_in_a_row = any(each is sentence for each, _, _ in fitting) and thought == text
    return is_in_a_row or bool(_PRAISES.search(thought))


def _sets_aside(text: str) -> bool:
    """Of a heading, or of a remark that follows. 'I left out the rest' introduces what is kept."""
    last = clause_before(text, len(text.rstrip(" :.,")))
    is_excluded = _RULED_OUT_AFTER.search(last) or "not included" in last
    return bool(is_excluded or _is_too_dear(text)) and not _MOVES_ON.search(text)


def _is_too_dear(text: str) -> bool:
    dear = _TOO_DEAR.search(text)
    return bool(dear and not is_negated_closely(text, dear.start()))


def _is_urged(text: str) -> bool:
    return any(not is_negated_closely(text, each.start()) for each in _URGED.finditer(text))
