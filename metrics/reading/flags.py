"""Statements about a record's yes-or-no fields, such as 'waterproof' or 'in stock'."""

import re
from collections.abc import Iterator
from functools import lru_cache

from metrics.reading.records import IN_STOCK
from metrics.reading.sentences import Sentence, Subject
from metrics.reading.wording import is_negated, is_supposed

# Other ways to say that a field is true, and ways to say that it is false.
_PARAPHRASES = {
    IN_STOCK: (
        r"(?:(?<=is )|(?<=re )|(?<=it's ))available(?= [.,!]|$| now| right| today| to)"
        r"|(?:currently|still) available(?! in)"
        r"|ready to ship",
        r"out of stock|sold out|unavailable",
    ),
    "free shipping": (
        r"ships? (?:for )?free|(?:shipping|delivery) is free|free delivery",
        r"(?:shipping|delivery) (?:is (?:charged|extra)|costs extra)",
    ),
    "wireless": (None, r"wired(?! or| and| mode)"),
    "cordless": (None, r"corded"),
    "noise cancelling": (r"noise cancel\w+|anc", None),
}


def flag_statements(sentence: Sentence, flag: str) -> Iterator[tuple[int, bool, Subject]]:
    """Each place where the sentence says that the flag is on or off, and of what."""
    text = sentence.text
    for found in _pattern(flag).finditer(text):
        start, end = found.span()
        if not is_supposed(text, start, end):
            is_on = bool(found["on"]) != is_negated(text, start, end)
            yield start, is_on, sentence.subject_at(start, end)


@lru_cache(maxsize=1024)
def _pattern(flag: str) -> re.Pattern[str]:
    on, off = _PARAPHRASES.get(flag, (None, None))
    # "wifi" is also written "Wi-Fi".
    spelled = " ?".join(map(re.escape, flag.replace(" ", "")))
    return re.compile(rf"\b(?:(?P<on>{spelled}|{on or '(?!)'})|{off or '(?!)'})\b")
