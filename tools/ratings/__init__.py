"""Ratings from benchmark results that others reported. They never touch the measured board."""
