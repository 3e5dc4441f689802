"""The built-in judge: free, repeatable, and blind to paraphrase."""

from metrics.rules import grade_by_rules

RULES = "rules"

__all__ = ["RULES", "grade_by_rules"]
