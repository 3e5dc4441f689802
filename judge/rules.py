"""The name of the built-in judge, whose reading of a trace is in `metrics.rules`."""

RULES = "rules"
