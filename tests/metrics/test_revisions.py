import json

import pytest

from metrics import relevance
from metrics.registry import all_metrics
from tests.support.reference_traces import RECORD, moved_without_revision

RECORDED = json.loads(RECORD.read_bytes())
BUILT_IN = [
    name for name, metric in all_metrics().items() if metric.__module__.startswith("metrics.")
]


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_score_moves_unless_the_revision_does(name):
    assert moved_without_revision(name, RECORDED[name]) == {}, f"Raise the revision of {name}."
    assert RECORDED[name]["revision"] == all_metrics()[name].revision, (
        "Record the new revision's scores: python -m tests.support.reference_traces"
    )


def test_a_change_to_the_arithmetic_is_noticed(monkeypatch):
    monkeypatch.setattr(relevance, "_PRODUCTS_WANTED", 2)
    assert moved_without_revision("relevance", RECORDED["relevance"])
