"""A reply as sentences, each knowing which products it speaks of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from harness.trace import DISPLAY_TOOL, Trace
from metrics.base import Evidence
from metrics.reading.amounts import Amount, amounts
from metrics.reading.ids import cited_ids
from metrics.reading.names import Name, NameIndex
from metrics.reading.numbers import Quantity, quantities, with_digits
from metrics.reading.records import Record, seen_record
from metrics.reading.sentences import NAME_MARK, Sentence, Subject, carried_on, mentions_in
from metrics.reading.tokens import ID_MARK, Token, normalized, tokenize

_SENTENCE_ENDS = frozenset(".!?\n")
# In tokens. A model that repeats itself without end must not make the reading quadratic.
_LONGEST_SENTENCE = 300
_ABBREVIATIONS = frozenset(("approx", "vs", "g", "e", "ca", "sq", "cu", "rs", "incl", "aprox"))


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
    def shopper_quantities(self) -> list[Quantity]:
        return list(quantities(self._query))

    @cached_property
    def shopper_budget(self) -> list[Amount]:
        return amounts(self._query)

    @cached_property
    def shopper_amounts(self) -> set[float]:
        """With bare numbers, since a budget is often only 'under 60'."""
        bare = (each.values for each in self.shopper_quantities if each.unit is None)
        return set(chain(*bare, *(each.values for each in self.shopper_budget)))

    @cached_property
    def stated_values(self) -> set[float]:
        return {value for sentence in self.sentences for value in sentence.stated_values}

    def sequel(self, sentence: Sentence) -> str:
        """The next sentence's text, if it brings up no product of its own."""
        following = self.sentences[sentence.number + 1 : sentence.number + 2]
        return "".join(each.text for each in following if not each.mentions)

    def records(self, subject: Subject = ()) -> list[Record]:
        """As the model saw them."""
        return [self._seen[product.id] for product in subject] or list(self._seen.values())

    @cached_property
    def _query(self) -> str:
        return with_digits(normalized(self.evidence.case.query))

    @cached_property
    def _seen(self) -> dict[str, Record]:
        trace = self.evidence.trace
        visible = trace.visible_attributes
        return {key: seen_record(product, visible) for key, product in trace.retrieved.items()}


def read_reply(evidence: Evidence) -> Reply:
    conversation = f"{evidence.case.query}\n{evidence.trace.reply}"
    reply = Reply(evidence, NameIndex(evidence.trace.retrieved.values(), conversation))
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
    subject = reply.asked if shown is None else shown
    for line, named in _masked_sentences(reply, text):
        if shown:
            named = [(_narrowed(name, shown), words) for name, words in named]
        mentions = mentions_in(line, named, subject)
        sentence = Sentence(len(reply.sentences), line, mentions, subject, reply.names, shown)
        reply.sentences.append(sentence)
        subject = carried_on(sentence)


def _narrowed(name: Name, shown: Subject) -> Name:
    """In a displayed product's note, a name that it shares with others means that product."""
    return name._replace(products=shown) if shown[0] in name.products else name


def _masked_sentences(reply: Reply, text: str) -> Iterator[tuple[str, list[tuple[Name, str]]]]:
    """Each sentence with its names taken out, and those names with their words."""
    tokens, names = _tokens_and_names(reply, text)
    parts: list[str] = []
    named: list[tuple[Name, str]] = []
    position = 0
    while position < len(tokens):
        if name := names.get(position):
            named.append((name, " ".join(each.folded for each in tokens[position : name.end])))
            parts.append(NAME_MARK)
            position = name.end
        else:
            parts.append(tokens[position].folded)
            reply.prose.append(tokens[position])
            position += 1
        if position == len(tokens) or _ends_sentence(parts):
            if line := " ".join(parts).strip():
                yield with_digits(line), named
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
    return (parts[-1] in _SENTENCE_ENDS and not is_abbreviation) or len(parts) >= _LONGEST_SENTENCE
