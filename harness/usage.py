"""Tokens, and the ledger entry for one billed request."""

from dataclasses import dataclass, field
from typing import NamedTuple

from harness.clock import now


class Usage(NamedTuple):
    """Input includes cache reads and writes, and output includes reasoning."""

    input_tokens: int = 0
    cached_input_tokens: int = 0
    cache_write_tokens: int = 0
    # The part of the cache writes that is billed at the long-lived rate.
    cache_write_1h_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0

    def plus(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True, slots=True)
class Charge:
    """One request that a provider accepted. What it didn't report is None, never 0."""

    usage: Usage | None
    cost_usd: float | None
    resolved_model: str | None = None
    # The request gave no usable answer, but may have been billed.
    failed: bool = False
    # The provider reported no usage, so the tokens and cost are the harness's estimate.
    estimated: bool = False
    batch: bool = False
    at: str = field(default_factory=now)
