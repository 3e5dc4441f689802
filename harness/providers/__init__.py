"""Reaching models: one adapter per protocol, behind one layer of retries and limits."""
