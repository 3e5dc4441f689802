"""Batch APIs: slower and about half the price, for requests that need no tools."""
