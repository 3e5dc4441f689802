"""Completions, their traces and their charges, into and out of an experiment."""

import json
from dataclasses import fields
from functools import lru_cache
from typing import NamedTuple

from harness.completion import Completion
from harness.product import Product
from harness.store.experiment import Experiment
from harness.trace import ToolCall, Trace
from harness.usage import Charge, Usage

_UNKNOWN_USAGE = dict.fromkeys(Usage._fields)
_CALL_FIELDS = tuple(field.name for field in fields(ToolCall))
_CACHED_PRODUCTS = 20_000
_to_json = json.JSONEncoder(separators=(",", ":")).encode


def add_completion(experiment: Experiment, completion: Completion, trace: Trace | None) -> None:
    """`trace` is None only for a score imported from another harness."""
    with experiment.transaction():
        row = {
            "uid": completion.uid,
            **completion.cell._asdict(),
            "error_class": completion.error_class and completion.error_class.value,
            "error": completion.error,
            **_usage_columns(completion.usage),
            "cost_usd": completion.cost_usd,
            "ttfb_ms": completion.ttfb_ms,
            "ttft_ms": completion.ttft_ms,
            "ttlt_ms": completion.ttlt_ms,
            "resolved_model": completion.resolved_model,
            "searches": None if trace is None else len(trace.searches),
        }
        experiment.append("completions", row)
        if trace is not None:
            _add_trace(experiment, completion.uid, trace)


def add_charge(
    experiment: Experiment, stage: str, model: str, charge: Charge, completion_uid: str | None
) -> None:
    """`stage` is "preflight", "run", "lost" or "judge", and `model` is the one that was paid."""
    row = {
        "stage": stage,
        "model": model,
        "completion_uid": completion_uid,
        **_usage_columns(charge.usage),
        "cost_usd": charge.cost_usd,
        "resolved_model": charge.resolved_model,
        "failed": charge.failed,
        "estimated": charge.estimated,
        "batch": charge.batch,
        "created_at": charge.at,
    }
    experiment.append("charges", row)


def spent_by_model(experiment: Experiment, *, judging: bool) -> dict[str, float]:
    """The known spend on judges, or else on contestants, billed failures included."""
    found = experiment.rows(
        "SELECT model, total(cost_usd) FROM charges WHERE (stage = 'judge') = ? GROUP BY model",
        [judging],
    )
    return {row[0]: row[1] for row in found}


class RunSpend(NamedTuple):
    """What one contestant has cost."""

    known_usd: float = 0.0
    # The part of that for which the provider reported no usage.
    estimated_usd: float = 0.0
    # False when some answer's cost is unknown. A failed request may report nothing.
    is_whole: bool = True


def run_spend(experiment: Experiment) -> dict[str, RunSpend]:
    found = experiment.rows(
        """SELECT model, round(total(cost_usd), 12), round(total(cost_usd * estimated), 12),
            min(cost_usd IS NOT NULL OR failed) AND count(cost_usd)
        FROM charges WHERE stage != 'judge' GROUP BY model"""
    )
    return {model: RunSpend(usd, guessed, bool(whole)) for model, usd, guessed, whole in found}


class TraceReader:
    """Keep one for a whole pass: it caches the product records that traces share."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._product = lru_cache(_CACHED_PRODUCTS)(
            lambda product_digest: Product.from_json(experiment.content(product_digest))
        )

    def read(self, completion_uid: str) -> Trace | None:
        body = self._experiment.value(
            "SELECT body FROM traces WHERE completion_uid = ?", [completion_uid]
        )
        if body is None:
            return None
        stored = json.loads(body)
        calls = tuple(
            ToolCall(**call | {"hits": tuple(map(self._product, call.get("hits", ())))})
            for call in stored["tool_calls"]
        )
        visible = stored["visible_attributes"]
        return Trace(tuple(stored["texts"]), calls, None if visible is None else tuple(visible))


def _add_trace(experiment: Experiment, completion_uid: str, trace: Trace) -> None:
    calls = []
    for call in trace.tool_calls:
        for hit in call.hits:
            if not experiment.has_content(hit.digest):
                experiment.save_content("product", hit.to_json())
        stored = {name: getattr(call, name) for name in _CALL_FIELDS}
        calls.append(stored | {"hits": [hit.digest for hit in call.hits]})
    body = {
        "texts": trace.texts,
        "tool_calls": calls,
        "visible_attributes": trace.visible_attributes,
    }
    row = {"completion_uid": completion_uid, "response_text": trace.reply, "body": _to_json(body)}
    experiment.append("traces", row)


def _usage_columns(usage: Usage | None) -> dict[str, int | None]:
    return _UNKNOWN_USAGE if usage is None else usage._asdict()
