"""Which products a statement is about: those named beside it, or those that 'it' points back to."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from harness.product import Product
from metrics.reading.amounts import Amount, amounts
from metrics.reading.names import Name, NameIndex
from metrics.reading.tokens import BULLET

# Stands for a product's name in a sentence's text.
NAME_MARK = "§"

# The products that a statement may be about. Empty when it could be any that was retrieved.
Subject = tuple[Product, ...]

# Words that turn from the product last named to others.
_TURNS_AWAY = re.compile(
    r"\b(?:(?<!this )(?<!that )(?<!the )(?<!a )(?:ones?|versions?|variants?|models?)\b(?! of)"
    r"|others?|another|alternatives?|options|picks|prices|cheapest|priciest|closest|nearest"
    r"|(?:least|most) expensive|both|all(?! in| of that)|each|these|those|everything|rest"
    r"|the (?:first|second|third|last|former|latter|next|larger|smaller|bigger|cheaper|pricier)"
    r"|there(?:'s| is| are)|also (?:comes?|available|sold|offered|have|carry|found|stock|sell)"
    r"|ranges?|ranging|siblings?|upgrad\w+|step\w* up)\b"
)
_OTHERS_FOLLOW = re.compile(
    r" (?:for (?:the|an?) (?:\w+ ){0,2})?(?:one|version|variant|option)s?\b"
)
_POINTS_BACK = re.compile(r"\b(?:it|its|they|this|that|than)\b")
# An opening that stays with the product last named: a pronoun, or a label as in a list of specs.
_STAYS = re.compile(
    r"(?:\W|(?:and|but|also|plus|however|note|unfortunately|sadly|yes|no|good news)\b)*"
    r"(?:(?:it|its|this|that|they|the price)\b|(?!the |an? )(?:\w+ )?(?:[:|-] )?$)"
    r"|(?:\| )?(?:[^\W\d]+ ){1,3}(?<!s )[:|] $"
)
_ABSENT = re.compile(r"(?:\bno|(?:n't|\bnot|unable to) (?:find|have|carry|sell|see)(?: \w+)?) $")
_SHARES_SUBJECT = re.compile(
    r"(?:\b(?:than|unlike|like|versus|vs|with|for|to|fits?|of|beats?)|^ (?:,|, and|and|or|&))"
    r" (?:the |a |an |your )?$"
)
_COMPARES = re.compile(r"\b(?:than|unlike|like|compared|versus|vs|next to)\b")
_LEADS_TO_NAME = re.compile(
    rf" (?:(?:for|gets|buys|is|will get|you can get|you get|, you get|[,:-]) (?:you )?)?(?:the )?"
    rf"{NAME_MARK}"
)


class Mention(NamedTuple):
    position: int
    name: Name
    # The name's own words, which the sentence's text leaves out.
    words: str
    subject: Subject


@dataclass
class Sentence:
    # Its place in the reply, from 0.
    number: int
    # Normalised, with NAME_MARK for each name.
    text: str
    mentions: list[Mention]
    # What the text before this sentence was about.
    inherited: Subject
    names: NameIndex
    # In a displayed product's note, that product.
    shown: Subject | None = None

    @cached_property
    def amounts(self) -> list[Amount]:
        return amounts(self.text)

    @cached_property
    def stated_values(self) -> set[float]:
        return {value for amount in self.amounts for value in amount.values}

    @property
    def is_list_item(self) -> bool:
        return self.text.startswith(BULLET)

    def heads_list_item(self, position: int) -> bool:
        """Whether this is a line of a list, with no name before `position`."""
        return self.is_list_item and NAME_MARK not in self.text[:position]

    def words_after(self, position: int) -> str:
        """Up to the next name."""
        return self.text[position + 1 : position + 200].partition(NAME_MARK)[0]

    def subject_at(self, start: int, end: int) -> Subject:
        subject = self._nearest_subject(start, end)
        return _either(subject, self.shown) if self.shown else subject

    def is_loosely_tied(self, start: int) -> bool:
        """Whether words that name no product may have turned to another, as 'the 9-footer' does."""
        following = self._mentions_before(start)
        since = self.mentions[following - 1].position if following else 0
        until = self.mentions[following].position if self.mentions[following:] else len(self.text)
        priced = [each for each in self.amounts if since <= each.start < until]
        if len(priced) > 1 and priced[0].start < start <= priced[-1].start:
            is_last = start == priced[-1].start
            is_named_next = is_last and _LEADS_TO_NAME.match(self.text, priced[-1].end)
            return not (is_named_next or "respectively" in self.text)
        return not (self.mentions or self.shown or _STAYS.match(self.text[:start]))

    def _mentions_before(self, position: int) -> int:
        return bisect_left(self.mentions, position, key=lambda mention: mention.position)

    def _nearest_subject(self, start: int, end: int) -> Subject:
        following = self._mentions_before(start)
        previous = self.mentions[following - 1] if following else None
        lead = self.text[max(previous.position if previous else 0, start - 200) : start]
        before = previous.subject if previous else self.inherited
        if _TURNS_AWAY.search(lead) or _OTHERS_FOLLOW.match(self.text, end):
            return ()
        before = self.names.described(lead, before)
        if following == len(self.mentions):
            return before
        after = self.mentions[following].subject
        leads_on = _LEADS_TO_NAME.match(self.text, end)
        if previous is None and leads_on and lead and not _POINTS_BACK.search(lead):
            return self.names.described(lead, after)
        return _either(before, after) if leads_on or previous is None else before


def mentions_in(text: str, named: Sequence[tuple[Name, str]], inherited: Subject) -> list[Mention]:
    mentions: list[Mention] = []
    position = -1
    for name, words in named:
        start, position = position + 1, text.index(NAME_MARK, position + 1)
        lead = text[max(start, position - 60) : position]
        subject = name.products
        if _ABSENT.search(lead):
            subject = ()
        elif _SHARES_SUBJECT.search(lead):
            # "A and B cost ..." and "A is cheaper than B at ..." could mean either product.
            opening = inherited if _COMPARES.search(lead) else subject
            before = mentions[-1].subject if mentions else opening
            subject = _either(before, subject)
        mentions.append(Mention(position, name, words, subject))
    return mentions


def carried_on(sentence: Sentence) -> Subject:
    """What an 'it' in the next sentence may mean."""
    shown = sentence.shown
    if not sentence.mentions:
        if _TURNS_AWAY.search(sentence.text):
            return shown or ()
        return shown or sentence.names.described(sentence.text, sentence.inherited)
    first = sentence.mentions[0]
    is_aside = _POINTS_BACK.search(sentence.text, 0, first.position)
    subject = shown or (is_aside and sentence.inherited) or first.subject
    for mention in sentence.mentions:
        subject = _either(subject, mention.subject)
    return subject


def _either(first: Subject, second: Subject) -> Subject:
    return tuple({p.id: p for p in (*first, *second)}.values()) if first and second else ()
