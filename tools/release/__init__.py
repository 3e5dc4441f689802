"""Releasing: the pin, its gates and changelog, and the board built from it."""
