"""A case's ground truth, counted from its stored conditions. No author has a say in it."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from generation.catalog.catalog_index import Rows, both, either, rows_of, without
from generation.catalog.facts import PRICE, answer
from generation.catalog.matcher import Found, Matcher
from generation.draft import CONVERSATION, FAITHFULNESS, SELECTION, Reason, Rejected
from generation.truth.absence import is_silent_on
from harness.search.base import filter_value
from metrics.conditions import Condition, Conditional
from metrics.product_values import number_of, price_span
from metrics.selection import Extreme

Json = Mapping[str, Any]

EXAMPLES_KEPT = 3
# A longer list is no answer that a shopper would read.
MOST_LISTED = 15
_CONDITIONS = TypeAdapter(tuple[Condition, ...])


@dataclass(frozen=True)
class CountedTruth:
    expected: dict[str, Any]
    examples: tuple[str, ...] = ()
    # Of the records that may match, the share that surely do.
    certainty: float = 1.0


def conditions_in(expected: Json) -> tuple[Condition, ...]:
    return _CONDITIONS.validate_python(expected.get("conditions") or ())


def has_conditions(task_type: str, expected: Json) -> bool:
    """Whether the truth can be counted again. A back-reference has none to count."""
    if task_type == CONVERSATION:
        own = [turn for turn in expected["turns"] if not turn.get("refers_to")]
        return all(has_conditions(turn["task_type"], turn["expected"]) for turn in own)
    parts = expected["slots"] if task_type == SELECTION else [expected]
    return all(part.get("conditions") for part in parts)


def count_truth(
    matcher: Matcher, task_type: str, expected: Json, examples: Sequence[str] = ()
) -> CountedTruth:
    """Return `expected` with its ids, counts and values filled in from the records.

    Of `examples`, those that still match are kept. Raises Rejected if no answer would be fair.
    """
    if task_type == CONVERSATION:
        return _conversation(matcher, expected)
    if task_type == SELECTION:
        return _selection(matcher, expected)
    found = find_matches(matcher, expected)
    if task_type == FAITHFULNESS and expected.get("should_refuse"):
        if len(found.possible):
            name = matcher.product(int(found.possible[0])).name
            raise Rejected(Reason.REFUSAL_HAS_MATCH, f"the shop has '{name}'")
        return CountedTruth(dict(expected))
    if task_type == FAITHFULNESS and expected.get("fact_type"):
        return _fact(matcher, expected, found, examples)
    certainty = _certainty(found)
    count = {} if task_type == FAITHFULNESS else {"match_count": len(found.matches)}
    return CountedTruth(
        {**expected, **count}, _examples(matcher, found.matches, examples), certainty
    )


def find_matches(matcher: Matcher, truth: Json) -> Found:
    """Return the records that meet the conditions of a case or slot, as a person corrected them."""
    conditions = conditions_in(truth)
    found = matcher.find(conditions)
    added, removed = (tuple(truth.get(key) or ()) for key in ("added_ids", "removed_ids"))
    if not (added or removed):
        return found
    corrected = Conditional(conditions=conditions, added_ids=added, removed_ids=removed)
    rows = [
        row for key in {*added, *removed} if (row := matcher.records.row_of.get(key)) is not None
    ]
    verdicts = {row: corrected.admits(matcher.product(row), matcher.shop) for row in rows}

    def with_verdict(counted: Rows, wanted: bool | None) -> Rows:
        given = rows_of(row for row, verdict in verdicts.items() if verdict is wanted)
        return either([without(counted, rows_of(rows)), given])

    return Found(with_verdict(found.matches, True), with_verdict(found.unsure, None))


def _prices(matcher: Matcher, slot: Json, rows: Rows) -> NDArray[np.float64]:
    """The matcher has the prices only of the records that the conditions themselves found."""
    if not slot.get("added_ids"):
        return matcher.prices(conditions_in(slot), rows)
    spans = [price_span(matcher.product(row)) or (np.nan, np.nan) for row in rows.tolist()]
    return np.array(spans, dtype=np.float64).T


def _conversation(matcher: Matcher, expected: Json) -> CountedTruth:
    turns: list[Json] = []
    counted = []
    for turn in expected["turns"]:
        if refers_to := turn.get("refers_to"):
            shown = turns[refers_to.get("turn", len(turns)) - 1]["expected"]
            if shown.get("match_count", 0) < refers_to["position"]:
                raise Rejected(Reason.NO_RESULTS, "too few products match for it to point at one")
        else:
            examples = turn.get("example_products", ())
            counted.append(count_truth(matcher, turn["task_type"], turn["expected"], examples))
            truth = counted[-1]
            turn = {**turn, "expected": truth.expected, "example_products": list(truth.examples)}
        turns.append(turn)
    leads = dict.fromkeys(lead for truth in counted for lead in truth.examples[:1])
    certainty = min(truth.certainty for truth in counted)
    return CountedTruth({**expected, "turns": turns}, tuple(leads), certainty)


def _selection(matcher: Matcher, expected: Json) -> CountedTruth:
    slots, answers, certainty, least_total = [], [], 1.0, 0.0
    for slot in expected["slots"]:
        found = find_matches(matcher, slot)
        share = _certainty(found)
        if slot.get("extreme"):
            found, share = _best(matcher, slot, found, Extreme(**slot["extreme"])), 1.0
        if expected["want"] == "all" and len(found.matches) > MOST_LISTED:
            raise Rejected(Reason.LOW_QUALITY, "too many products match to list them all")
        if expected.get("total_max"):
            low, high = _prices(matcher, slot, found.possible)
            if not np.array_equal(low, high):
                raise Rejected(Reason.UNSURE_ANSWER, "a product in it has no one price")
            least_total += _prices(matcher, slot, found.matches)[0].min()
        ids = {
            "match_ids": matcher.ids_of(found.matches),
            "unsure_ids": matcher.ids_of(found.unsure),
        }
        slots.append({**slot, **ids})
        answers.append(found.possible)
        certainty = min(certainty, share)
    if round(least_total, 2) > (expected.get("total_max") or 0):
        raise Rejected(Reason.NO_RESULTS, "the cheapest of each come to more than its total")
    if len(either(answers)) < sum(map(len, answers)):
        raise Rejected(Reason.UNSURE_ANSWER, "one product could be either of its items")
    kept = EXAMPLES_KEPT if len(slots) == 1 else 1
    examples = tuple(id_ for slot in slots for id_ in slot["match_ids"][:kept])
    return CountedTruth({**expected, "slots": slots}, examples, certainty)


def _best(matcher: Matcher, slot: Json, found: Found, extreme: Extreme) -> Found:
    """The one match that no other record could equal. With a tie, showing both would be fair."""
    rows = found.possible
    if extreme.field == PRICE:
        spans = _prices(matcher, slot, rows)
    else:
        values = [number_of(matcher.product(row), extreme.field) for row in rows.tolist()]
        spans = np.array([values, values], dtype=np.float64)
    # Turned round if need be, so that the lowest wins.
    at_best, at_worst = spans if extreme.order == "lowest" else -spans[::-1]
    if np.isnan(at_best).any():
        raise Rejected(Reason.UNSURE_ANSWER, f"a product that may match has no {extreme.field}")
    contenders = rows[at_best <= at_worst.min()]
    if len(both(contenders, found.unsure)):
        raise Rejected(Reason.UNSURE_ANSWER, "a product that may not match could be the answer")
    if len(contenders) > 1:
        raise Rejected(Reason.AMBIGUOUS_PRODUCT, "several products tie")
    return Found(contenders, contenders[:0])


def _fact(matcher: Matcher, expected: Json, found: Found, examples: Sequence[str]) -> CountedTruth:
    """An answer about any record that the shopper could mean is right, so all must agree."""
    fact, most = expected["fact_type"], matcher.shop.hits_per_page
    if not len(found.matches):
        raise Rejected(Reason.NO_RESULTS, "no product has that name")
    meant = [matcher.product(row) for row in found.possible[: most + 1].tolist()]
    values = {answer(product, fact) for product in meant}
    if len(meant) > most or len(values) > 1:
        raise Rejected(Reason.AMBIGUOUS_PRODUCT, "it fits several products that differ")
    ids, value = _examples(matcher, found.possible, examples, most), values.pop()
    if expected.get("verdict") == "unknown":
        if not all(is_silent_on(product, fact) for product in meant):
            raise Rejected(Reason.UNSURE_ANSWER, "the record may give the answer")
        return CountedTruth(dict(expected), ids)
    if value is None:
        raise Rejected(Reason.NO_RESULTS, "no product answers it")
    counted = {**expected, "exact_value": value}
    if (premise := expected.get("premise")) is not None:
        counted["verdict"] = "yes" if filter_value(premise) == filter_value(value) else "no"
    return CountedTruth(counted, ids)


def _certainty(found: Found) -> float:
    if not len(found.matches):
        raise Rejected(Reason.NO_RESULTS, "no product meets all of it")
    return len(found.matches) / (len(found.matches) + len(found.unsure))


def _examples(
    matcher: Matcher, rows: Rows, earlier: Sequence[str], count: int = EXAMPLES_KEPT
) -> tuple[str, ...]:
    kept = [id_ for id_ in earlier if matcher.records.row_of.get(id_, -1) in rows][:count]
    if len(kept) < min(count, len(rows)):
        first = heapq.nsmallest(count, map(matcher.ids.__getitem__, rows.tolist()))
        kept += [id_ for id_ in first if id_ not in kept][: count - len(kept)]
    return tuple(kept)
