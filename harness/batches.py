"""Working through a long stream a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

# A step runs faster on many items in a row, since its code and tables stay in the CPU's cache.
BATCH_SIZE = 128


def batched(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH_SIZE)):
        yield batch


def read_ahead(items: Iterable[T]) -> Iterator[T]:
    """Return the same items, made a batch at a time."""
    return chain.from_iterable(batched(items))
