"""Choosing a model: the cheapest that is good enough, and racing."""
