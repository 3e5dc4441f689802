"""English cues for how a statement is meant: denied, only supposed, or asserted."""

import re

COLORS = (
    *("black", "white", "silver", "gray", "grey", "red", "blue", "green", "yellow", "orange"),
    *("pink", "purple", "brown", "beige", "gold", "navy", "teal"),
)
MATERIALS = (
    *("steel", "aluminum", "aluminium", "titanium", "copper", "iron", "glass", "ceramic"),
    *("plastic", "silicone", "leather", "wool", "cotton", "polyester", "nylon", "bamboo", "oak"),
)

# Far enough for any real clause, and it keeps the reading of an endless one linear.
_REACH = 160
_CLAUSE_BREAK = re.compile(
    r".*(?:[,;:()|]| - |\b(?:but|however|although|though|while|whereas|so|because|yet"
    r"|and (?=(?:it|they|the|is|are|has|have|comes?|costs?|holds?|still|also|found)\b)))"
)
_NEGATION = re.compile(
    r"\b(?:not(?! only| just| bad)|no(?! doubt| problem| worries| wonder)|never|none|nothing"
    r"|neither|nor|without|lacks?|lacking|skips|omits|forgoes|missing|minus|non|cannot|unable"
    r"|rather than|instead of|\w+n't(?! go wrong| beat| miss))\b"
)
_DENIED_AFTER = re.compile(
    r" (?:\w+ )?(?:[:?|-] (?:no|none|false)\b(?! \w)|(?:[:?] |is |are )?not\b|isn't|aren't"
    r"|do(?:es)?(?:n't| not) apply)"
)
_SUPPOSED = re.compile(
    r"\b(?:if|whether|unless|in case|(?:you|you're|you've)(?: \w+)? (?:asked|want|wanted|need"
    r"|mentioned|said|prefer|requested|after)|looking for|look for|search(?:ed|ing)?(?: \w+)? for"
    r"|let me (?:check|look|see|search|find)|i'll (?:check|look|search)|try|such as|typically"
    r"|usually|generally|should(?= (?!be))|until|back(?= $))\b"
)


def clause_before(text: str, position: int) -> str:
    window = text[max(0, position - _REACH) : position]
    cut = _CLAUSE_BREAK.match(window)
    return window[cut.end() :] if cut else window


def is_negated(text: str, start: int, end: int) -> bool:
    return bool(_NEGATION.search(clause_before(text, start)) or _DENIED_AFTER.match(text, end))


def is_negated_closely(text: str, start: int) -> bool:
    """'It isn't $30', but not 'You won't find a better one at $30'."""
    return bool(_NEGATION.search(" ".join(clause_before(text, start).split()[-3:])))


def is_supposed(text: str, start: int, end: int) -> bool:
    """Asked, wished for or made a condition, and so not claimed."""
    is_question = text.endswith("?") and not re.search(r"[,;]| - ", text[end : end + _REACH])
    return is_question or bool(_SUPPOSED.search(clause_before(text, start)))


def is_asserted(text: str, start: int, end: int) -> bool:
    return not (is_negated(text, start, end) or is_supposed(text, start, end))
