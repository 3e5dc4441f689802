"""Kept candidates as the cases of a dataset: named, grouped, and anchored to their records."""

from collections.abc import Sequence
from typing import Any

from generation.context import GenerationContext
from generation.dataset.funnel import MetricDrafts
from generation.draft import Candidate, ShopperRequest
from harness.dataset import Case
from harness.snapshot import anchor_of
from harness.text import words
from metrics.registry import get_metric

# Intervals resample whole groups, and come out too narrow when there are few of them. A catalog
# with this many pairs of a brand and a type gives a dataset enough of those.
ENOUGH_LINES = 60
_SHORT_NAMES = {
    "relevance": "rel",
    "faithfulness": "faith",
    "language": "lang",
    "selection": "sel",
    "conversation": "con",
}


def case_name(app: str, task_type: str, number: int) -> str:
    return f"{app}-{_SHORT_NAMES.get(task_type, task_type)}-{number:03d}"


def cases_of(context: GenerationContext, by_metric: Sequence[MetricDrafts]) -> list[Case]:
    kept = [numbered for drafted in by_metric for numbered in enumerate(drafted.kept, start=1)]
    by_line = _has_enough_lines(context)
    groups: list[str | None] = []
    for _, candidate in kept:
        is_trap = candidate.draft.swap is not None  # its twin is the case before it
        groups.append(groups[-1] if is_trap else _group(context, candidate, by_line))
    return [
        Case(
            name=case_name(context.shop.name, candidate.draft.task_type, number),
            query=candidate.draft.query,
            task_type=candidate.draft.task_type,
            expected=dict(candidate.review.expected),
            thresholds={candidate.draft.task_type: get_metric(candidate.draft.task_type).threshold},
            example_products=candidate.review.examples,
            difficulty=candidate.draft.difficulty or None,
            group=group,
            weight=candidate.draft.weight,
            notes="; ".join(
                filter(None, (f"probe: {candidate.draft.probe}", candidate.draft.hint))
            ),
            quality_score=candidate.review.quality,
        )
        for (number, candidate), group in zip(kept, groups, strict=True)
    ]


def anchors_of(context: GenerationContext, cases: Sequence[Case]) -> dict[str, Any]:
    """Return the meta file's snapshot of the catalog, and the records that cases rest on."""
    catalog, volatile = context.catalog, context.config.volatile_fields
    ids = sorted({product_id for case in cases for product_id in case.example_products})
    anchors = (
        anchor_of(catalog.product(catalog.row_of[product_id]), volatile) for product_id in ids
    )
    visible = context.shop.config.attributes
    return {
        **({} if visible is None else {"visible_attributes": sorted(visible)}),
        "snapshot": context.snapshot.to_json(),
        "volatile_fields": list(volatile),
        "anchors": {key: anchor.model_dump() for key, anchor in zip(ids, anchors, strict=True)},
    }


def _has_enough_lines(context: GenerationContext) -> bool:
    lines = set()
    for product_id, row in context.catalog.row_of.items():
        lines.add((context.catalog.brands[row], context.broadest_type(product_id)))
        if len(lines) >= ENOUGH_LINES:
            return True
    return False


def _group(context: GenerationContext, candidate: Candidate, by_line: bool) -> str | None:
    """Return the brand and type of the case's first product or, without `by_line`, that product.

    Not the type alone: each case draws its own, so cases of one type are no cluster.
    """
    request, examples = candidate.draft.request, candidate.review.examples
    if not examples and request == ShopperRequest():
        return None
    if examples:
        lead = examples[0]
        brand = context.catalog.brands[context.catalog.row_of[lead]]
        product_type = context.broadest_type(lead)
    else:
        lead, brand, product_type = "no-match", request.brand, request.product_type
        if product_type:
            product_type = context.broadest_type(
                context.catalog.product(int(product_type.members[0])).id
            )
    # With no type, the brand is the nearest thing to one.
    kind = _slug(product_type.noun.plural if product_type else request.unsold or brand or lead)
    line = f"{_slug(brand or 'any')}/{kind}"
    return line if by_line else f"{line}/{lead}"


def _slug(text: str) -> str:
    return "-".join(words(text)) or text
