"""A reply as sentences, each knowing which products it speaks of."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from harness.product import Product
from harness.trace import DISPLAY_TOOL, Trace
from metrics.base import Evidence
from metrics.reading.amounts import Amount, amounts
from metrics.reading.ids import cited_ids
from metrics.reading.names import Name, NameIndex
from metrics.reading.numbers import Quantity, quantities, with_digits
from metrics.reading.records import Record, seen_record
from metrics.reading.tokens import ID_MARK, Token, normalized, tokenize

# Stands for a product's name in a sentence's text.
NAME_MARK = "§"

# The products that a statement may be about. Empty when it could be any that was retrieved.
Subject = tuple[Product, ...]

_SENTENCE_ENDS = frozenset(".!?\n")
_ABBREVIATIONS = frozenset(("approx", "vs", "g", "e", "ca", "sq", "cu", "rs", "incl", "aprox"))
# Words that turn from the product last named to others.
_TURNS_AWAY = re.compile(
    r"\b(?:(?<!this )(?<!that )(?<!the )(?<!a )(?:ones?|versions?|variants?|models?)\b(?! of)"
    r"|others?|another|alternatives?|options|picks|prices|cheapest|priciest|closest|nearest"
    r"|(?:least|most) expensive|both|all(?! in| of that)|each|they|these|those|everything|rest"
    r"|the (?:first|second|third|last|former|latter|next|larger|smaller|bigger|cheaper|pricier)"
    r"|there(?:'s| is| are)|also (?:comes?|available|sold|offered|have|carry|found|stock|sell)"
    r"|ranges?|ranging|siblings?|upgrad\w+|step\w* up)\b"
)
_OTHERS_FOLLOW = re.compile(
    r" (?:for (?:the|an?) (?:\w+ ){0,2})?(?:one|version|variant|option)s?\b"
)
_POINTS_BACK = re.compile(r"\b(?:it|its|this|that|than)\b")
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
    # Normalised, with NAME_MARK for each name.
    text: str
    mentions: list[Mention]
    # What the text before this sentence was about.
    inherited: Subject
    names: NameIndex

    @cached_property
    def amounts(self) -> list[Amount]:
        return amounts(self.text)

    def subject_at(self, start: int, end: int) -> Subject:
        following = bisect_left(self.mentions, start, key=lambda mention: mention.position)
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
            return after
        return _either(before, after) if leads_on or previous is None else before


@dataclass
class Reply:
    evidence: Evidence
    names: NameIndex
    sentences: list[Sentence] = field(default_factory=list)
    # The tokens that are no part of a name.
    prose: list[Token] = field(default_factory=list)

    @cached_property
    def asked(self) -> Subject:
        """The retrieved products that the shopper asked about, if that can be told."""
        case, retrieved = self.evidence.case, self.evidence.trace.retrieved
        if examples := tuple(retrieved[key] for key in case.example_products if key in retrieved):
            return examples
        named = self.names.find(tokenize(case.query))
        return tuple(
            product for name in named if name.form != "generic" for product in name.products
        )

    @cached_property
    def shopper_numbers(self) -> set[float]:
        query = with_digits(normalized(self.evidence.case.query))
        found: list[Amount | Quantity] = [*amounts(query), *quantities(query)]
        return {value for each in found for value in each.values}

    def records(self, subject: Subject = ()) -> list[Record]:
        """As the model saw them."""
        return [self._seen[product.id] for product in subject] or list(self._seen.values())

    @cached_property
    def _seen(self) -> dict[str, Record]:
        trace = self.evidence.trace
        visible = trace.visible_attributes
        return {key: seen_record(product, visible) for key, product in trace.retrieved.items()}


def read_reply(evidence: Evidence) -> Reply:
    reply = Reply(evidence, NameIndex(evidence.trace.retrieved.values()))
    for text, shown in _passages(evidence.trace):
        _read_passage(reply, text, shown)
    return reply


def _passages(trace: Trace) -> Iterator[tuple[str, Subject | None]]:
    """Each stretch of the reply and, for a displayed product's note, that product."""
    for text in trace.texts:
        yield text, None
    for call in trace.tool_calls:
        if call.name == DISPLAY_TOOL and call.ran:
            yield call.arguments.get("message", ""), None
    for item in trace.displayed:
        yield item.why, (trace.retrieved[item.id],) if item.id in trace.retrieved else ()


def _read_passage(reply: Reply, text: str, shown: Subject | None) -> None:
    tokens, names = _tokens_and_names(reply, text)
    subject = reply.asked if shown is None else shown
    parts: list[str] = []
    named: list[tuple[Name, str]] = []
    position = 0
    while position < len(tokens):
        token, name = tokens[position], names.get(position)
        if name:
            words = " ".join(token.folded for token in tokens[name.start : name.end])
            if shown and shown[0] in name.products:
                name = name._replace(products=shown)
            named.append((name, words))
            parts.append(NAME_MARK)
        else:
            parts.append(token.folded)
            reply.prose.append(token)
        position = name.end if name else position + 1
        if position == len(tokens) or (not name and _ends_sentence(parts)):
            if line := " ".join(parts).strip():
                line = with_digits(line)
                sentence = Sentence(line, _mentions(line, named, subject), subject, reply.names)
                reply.sentences.append(sentence)
                subject = _carried_on(sentence, shown)
            parts, named = [], []


def _tokens_and_names(reply: Reply, text: str) -> tuple[list[Token], dict[int, Name]]:
    """A cited id counts as a name."""
    retrieved = reply.evidence.trace.retrieved
    text = text.replace(ID_MARK, " ")
    tokens: list[Token] = []
    names = {}
    done = 0
    for start, end, cited in cited_ids(text, reply.evidence):
        tokens += tokenize(f"{text[done:start]} {ID_MARK}")
        products = (retrieved[cited],) if cited in retrieved else ()
        names[len(tokens) - 1] = Name(len(tokens) - 1, len(tokens), products, "id")
        done = end
    tokens += tokenize(text[done:])
    return tokens, names | {name.start: name for name in reply.names.find(tokens)}


def _ends_sentence(parts: Sequence[str]) -> bool:
    is_abbreviation = parts[-1] == "." and len(parts) > 1 and parts[-2] in _ABBREVIATIONS
    return parts[-1] in _SENTENCE_ENDS and not is_abbreviation


def _mentions(text: str, named: Sequence[tuple[Name, str]], inherited: Subject) -> list[Mention]:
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
            before = (
                mentions[-1].subject
                if mentions
                else inherited
                if _COMPARES.search(lead)
                else subject
            )
            subject = _either(before, subject)
        mentions.append(Mention(position, name, words, subject))
    return mentions


def _carried_on(sentence: Sentence, shown: Subject | None) -> Subject:
    """What an 'it' in the next sentence may mean."""
    if not sentence.mentions:
        if _TURNS_AWAY.search(sentence.text):
            return shown or ()
        return shown or sentence.names.described(sentence.text, sentence.inherited)
    subject = shown or sentence.mentions[0].subject
    for mention in sentence.mentions:
        subject = _either(subject, mention.subject)
    return subject


def _either(first: Subject, second: Subject) -> Subject:
    return tuple({p.id: p for p in (*first, *second)}.values()) if first and second else ()
