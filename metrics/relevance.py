"""Relevance: did the searches find, and the reply feature, what the shopper asked for?"""

import math
from collections.abc import Collection
from types import MappingProxyType

from pydantic import Field

from harness.product import Product
from harness.text import stems
from metrics.base import Evidence, Facts, Metric, Score, share
from metrics.matching import Constraints, fits, on_topic
from metrics.reading.featured import featured_products
from metrics.reading.ids import cited_ids

PROMPT = """\
You check which products a shopping assistant put forward. Report facts; do not grade.

featured_ids: the id of each retrieved record that the reply displays or recommends. Leave out \
a product that it mentions only to rule it out.
never_retrieved: each product that the reply displays or recommends and that is none of the \
retrieved records, by the id or name that the reply uses. A shortened or translated name of a \
retrieved record does not belong here.
suitable_ids: the id of every retrieved record that is what the shopper asked for, whether or \
not the reply features it. Ignore price. An accessory for the thing asked for is not suitable, \
nor is another brand when the shopper named one."""

_PRODUCTS_WANTED = 3


class RelevanceExpected(Constraints):
    match_count: int | None = Field(default=None, ge=1)


class RelevanceFacts(Facts):
    featured_ids: list[str]
    never_retrieved: list[str]
    suitable_ids: list[str]


class Relevance(Metric[RelevanceExpected, RelevanceFacts]):
    name = "relevance"
    revision = 1
    threshold = 0.8
    expected = RelevanceExpected
    prompt = PROMPT
    facts = RelevanceFacts
    channels = MappingProxyType({"retrieval_f1": "records", "suitable_ids": "records"})

    def briefing(self, expected: RelevanceExpected) -> list[str]:
        # The judge decides what is suitable from the shopper's words, not from the answer key.
        return []

    def rule_facts(self, evidence: Evidence) -> RelevanceFacts:
        expected = self.expected_of(evidence.case)
        featured = featured_products(evidence, lambda hit: fits(hit, expected, evidence.shop))
        return RelevanceFacts(
            featured_ids=featured.ids,
            never_retrieved=featured.never_retrieved,
            suitable_ids=_ids_on_topic(evidence, expected),
        )

    def hollow(self, facts: RelevanceFacts, evidence: Evidence) -> str | None:
        trace = evidence.trace
        shown = {item.id for item in trace.displayed}
        ids = {*trace.retrieved, *shown, *(each.id for each in cited_ids(trace.reply, evidence))}
        for listed in (*facts.suitable_ids, *facts.featured_ids):
            if listed not in ids:
                return f"it lists '{listed}' as an id, and the trace has no such id"
        # A slip here, such as "none" for an empty list, would fail the reply outright.
        said = set(stems(" ".join((trace.reply, *shown))))
        titles = {stems(product.name) for product in trace.retrieved.values()}
        for listed in facts.never_retrieved:
            name = stems(listed)
            is_in_reply = 2 * len(said.intersection(name)) >= len(set(name)) > 0
            if listed not in ids and (name in titles or not is_in_reply):
                return f"it calls '{listed}' never retrieved, and the reply invents no such product"
        if shown and not (facts.featured_ids or facts.never_retrieved):
            return "it lists no featured product, though the reply displays some"
        return None

    def score(self, facts: RelevanceFacts, evidence: Evidence) -> Score:
        expected = self.expected_of(evidence.case)
        matches = expected.match_count or max(1, len(evidence.case.example_products))
        featured, invented = _featured(facts, evidence)
        suitable = evidence.trace.retrieved.keys() & facts.suitable_ids
        parts = {
            "retrieval_f1": _retrieval_f1(evidence, expected, matches),
            "response_f1": _response_f1(featured, invented, suitable, matches),
        }
        budget = expected.price_range
        if budget.is_stated:
            within = sum(budget.holds(product.price) for product in featured)
            gate = share(within, len(featured))
            parts["price_gate"] = gate, f"Price gate {gate:.3f}: {within}/{len(featured)} in range."
        axes = {axis: value for axis, (value, _) in parts.items()}
        veto = None
        if invented:
            veto = "it features a product that was never retrieved"
        elif any(budget.is_exceeded_by(product.price) for product in featured):
            veto = "it features a product over the budget"
        value = math.prod(axes.values()) ** (1 / len(axes))
        workings = [line for _, line in parts.values()]
        return self.scored(evidence, value, axes, workings, veto)


def _ids_on_topic(evidence: Evidence, expected: RelevanceExpected) -> list[str]:
    retrieved = evidence.trace.retrieved.values()
    return [product.id for product in retrieved if on_topic(product, expected, evidence.shop)]


def _featured(facts: RelevanceFacts, evidence: Evidence) -> tuple[list[Product], int]:
    """The featured records, and how many invented ones. What was displayed needs no judge."""
    retrieved = evidence.trace.retrieved
    ids = {*facts.featured_ids, *(item.id for item in evidence.trace.displayed)}
    named = set(facts.never_retrieved) - retrieved.keys()
    # A judge may list by name the same invented product that the display gives by id.
    invented = max(len(ids - retrieved.keys()), len(named))
    return [retrieved[known] for known in ids & retrieved.keys()], invented


def _retrieval_f1(
    evidence: Evidence, expected: RelevanceExpected, matches: int
) -> tuple[float, str]:
    """The best of each search and their union, so that narrowing down costs nothing."""
    trace = evidence.trace
    topical = set(_ids_on_topic(evidence, expected))
    fitting = {key for key in topical if expected.price_range.holds(trace.retrieved[key].price)}
    reachable = min(matches, evidence.shop.hits_per_page)
    pools = {
        f"search {number}": {hit.id for hit in search.hits}
        for number, search in enumerate(trace.searches, start=1)
    } | {"all searches": set(trace.retrieved)}

    def f1_of(source: str) -> float:
        pool = pools[source]
        return _f1(share(len(pool & topical), len(pool)), share(len(pool & fitting), reachable))

    best = max(pools, key=f1_of)
    value, pool = f1_of(best), pools[best]
    return value, (
        f"Retrieval F1 {value:.3f} ({best}): precision {len(pool & topical)}/{len(pool)} on "
        f"topic, recall {len(pool & fitting)}/{reachable} fitting."
    )


def _response_f1(
    featured: Collection[Product], invented: int, suitable: Collection[str], matches: int
) -> tuple[float, str]:
    good = sum(product.id in suitable for product in featured)
    count = len(featured) + invented
    wanted = min(_PRODUCTS_WANTED, len(suitable), matches)
    value = _f1(share(good, count), share(good, wanted))
    return value, (
        f"Response F1 {value:.3f}: precision {good}/{count} suitable, recall {good}/{wanted}."
    )


def _f1(precision: float, recall: float) -> float:
    return share(2 * precision * recall, precision + recall)
