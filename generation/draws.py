"""Seeded choices that come out the same in every process and on every Python version."""

import hashlib
import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T")

# Each draw goes through every ticket. The lowest of more are a fair sample, and a steady one.
_MOST_TICKETS = 10_000


class Lottery(Generic[T]):
    """Items to draw from by a hash of their names, and not by their places in a list.

    Adding an item changes only the draws that it wins, so a catalog that grows keeps its cases.
    """

    def __init__(self, items: Sequence[T], names: Iterable[str]) -> None:
        self.items = items
        hashes = (hashlib.blake2b(name.encode(errors="replace"), digest_size=8) for name in names)
        tickets = np.frombuffer(b"".join([found.digest() for found in hashes]), dtype="<u8")
        self._places = np.sort(np.argsort(tickets, kind="stable")[:_MOST_TICKETS])
        self._tickets = tickets[self._places]

    def __len__(self) -> int:
        return len(self.items)

    def winner(self, salt: int) -> T:
        # The mixing steps of SplitMix64.
        mixed = self._tickets ^ np.uint64(salt)
        mixed *= np.uint64(0xBF58476D1CE4E5B9)
        mixed ^= mixed >> np.uint64(27)
        mixed *= np.uint64(0x94D049BB133111EB)
        return self.items[int(self._places[mixed.argmin()])]


class Draws:
    """Only `Random.random()` is promised to keep its sequence, so all else is built on it."""

    def __init__(self, seed: int | str) -> None:
        self.unit = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self.unit() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self.unit() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def draw(self, lottery: Lottery[T]) -> T:
        return lottery.winner(int(self.unit() * 2**53) * 2047)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))

    def weighted(self, weights: Mapping[T, float]) -> T:
        remaining = self.unit() * sum(weights.values())
        for item, weight in weights.items():
            remaining -= weight
            if remaining < 0:
                return item
        return max(weights, key=weights.__getitem__)  # only by rounding

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        pool = list(items)
        return [pool.pop(self.between(0, len(pool) - 1)) for _ in range(min(count, len(pool)))]
