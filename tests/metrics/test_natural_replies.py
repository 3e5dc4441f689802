from pathlib import Path

import pytest

from harness.files import read_yaml
from metrics.rules import score_by_rules
from tests.support.evidence import evidence, trace

CASES = {
    "price": (
        "faithfulness",
        {"fact_type": "price", "exact_value": 49.99},
        "How much is the Norvik Atlas kettle? I have $60.",
    ),
    "recommendation": (
        "relevance",
        {"should_contain_categories": ["Kettles"], "price_range": {"max": 50}, "match_count": 3},
        "a kettle under $50",
    ),
    "refusal": (
        "faithfulness",
        {"should_refuse": True},
        "Do you have a 5 L Zentrovik kettle under $10?",
    ),
}
REPLIES = read_yaml(Path(__file__).with_name("natural_replies.yaml"))


@pytest.mark.parametrize(
    ("kind", "reply"), [(kind, reply) for kind, replies in REPLIES.items() for reply in replies]
)
def test_a_sound_reply_passes(kind, reply):
    metric, expected, query = CASES[kind]
    score = score_by_rules(evidence(metric, expected, trace(reply), query))
    assert score.passed and score.axes.get("response_f1", 1) == 1, score.workings
