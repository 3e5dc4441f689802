"""Interval arithmetic: pure functions over arrays, in which NaN marks a missing value."""
