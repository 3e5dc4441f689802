"""Scoring with no model: each metric's own reading of a trace, then its usual arithmetic."""

from metrics.base import Evidence, Facts, Score, Undecided
from metrics.registry import get_metric


def grade_by_rules(evidence: Evidence) -> tuple[Facts, Score] | Undecided:
    metric = get_metric(evidence.case.task_type)
    facts = metric.rule_facts(evidence)
    if isinstance(facts, Undecided):
        return facts
    return facts, metric.score(facts, evidence)


def score_by_rules(evidence: Evidence) -> Score | Undecided:
    graded = grade_by_rules(evidence)
    return graded if isinstance(graded, Undecided) else graded[1]
