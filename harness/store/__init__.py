"""Append-only SQLite storage."""
