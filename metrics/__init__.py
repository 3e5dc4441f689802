"""Scoring and interval arithmetic: pure functions, no I/O."""
