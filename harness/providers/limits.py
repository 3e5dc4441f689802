"""How many requests an account takes at once, and how fast.

Nothing is held back until a provider says 429. An account then behaves like a shared link under
TCP: each model has its own window, which shrinks to what was being served and creeps up again.
Where even one request at a time is too fast, the model pauses, for longer each time.
One window for the whole account would let a slow model fill it, or a refused one close it.
"""

import asyncio
import math
from collections import deque

from harness.config.run import Backoff
from harness.progress import Tally
from harness.providers.spec import ModelSpec

# A window grows faster the longer it goes unrefused: by one after 14 successes, by 25 after 100.
# So it probes a real limit gently, and shrugs off a passing one or a refusal by chance.
_SLOWEST_GROWTH = 0.07
_GROWTH_STEP = 0.005
_FASTEST_GROWTH = 0.5
# Slots that a starved model may take from a busier one, before it must be served again.
_CLAIMS = 2
# A refusal doubles the pause and an answer quarters it, so refusals by mere chance don't add up.
_SHORTER = 0.25
# After this many pauses with no answer, a model's requests use up their attempts together, so that
# one that is never served is found dead in minutes.
_MOST_PAUSES = 8
_CLOCK_TICK = 1e-6


class Pacer:
    """Spaces requests evenly, so that no stretch of time sees more than its share of a cap."""

    def __init__(self) -> None:
        self.per_minute = math.inf
        self._free_at = 0.0
        self._credit = 0.0
        self._queue = asyncio.Lock()

    async def take(self, amount: float) -> None:
        now = asyncio.get_running_loop().time
        async with self._queue:
            while (wait := self._free_at - now()) > _CLOCK_TICK:
                await asyncio.sleep(wait)
            credit = min(amount, self._credit)
            self._credit -= credit
            self._free_at = now() + self._seconds(amount - credit)

    def correct(self, amount: float) -> None:
        """A request used this much more than it took, or less if negative."""
        if amount > 0:
            self._free_at += self._seconds(amount)
        else:
            self._credit -= amount

    def _seconds(self, amount: float) -> float:
        return amount * 60 / self.per_minute


class Account:
    def __init__(self) -> None:
        self.requests = Pacer()
        self.tokens = Pacer()
        self.shares: dict[str, Share] = {}
        self.is_capped = False

    def share(self, spec: ModelSpec, backoff: Backoff) -> "Share":
        """The model's share. The lowest cap that any of an account's models names holds for all."""
        self.requests.per_minute = min(self.requests.per_minute, spec.rpm or math.inf)
        self.tokens.per_minute = min(self.tokens.per_minute, spec.tpm or math.inf)
        self.is_capped |= bool(spec.rpm or spec.tpm)
        return self.shares.setdefault(spec.model or spec.name, Share(self, backoff))


class Share:
    """One model's share of an account."""

    def __init__(self, account: Account, backoff: Backoff) -> None:
        self.window = math.inf
        self.in_flight = 0
        self._account = account
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._backoff = backoff
        self._is_paused = False
        self._pause_seconds = 0.0
        # Since the last answer.
        self._pauses = 0
        # The window up to which it recovers at full speed: half of what was last being served.
        self._familiar = 0.0
        self._claims = 0
        self._growth = 0.0

    async def enter(self, tokens: int, is_retry: bool, tally: Tally) -> None:
        """Wait for room. Every `enter` that returns needs a `leave`."""
        if self._has_room() and not self._waiting and not self._account.is_capped:
            self.in_flight += 1
            return
        admitted = asyncio.get_running_loop().create_future()
        # A retry goes first, or the same request could be the one refused every time.
        self._waiting.insert(0 if is_retry else len(self._waiting), admitted)
        self._admit()
        tally.waiting += 1
        try:
            await admitted
            await self._account.tokens.take(tokens)
            await self._account.requests.take(1)
        except asyncio.CancelledError:
            if not admitted.cancelled():
                self.leave(0)
            raise
        finally:
            tally.waiting -= 1

    def leave(self, unforeseen_tokens: int) -> None:
        if self._account.is_capped:
            self._account.tokens.correct(unforeseen_tokens)
        self.in_flight -= 1
        self._admit()

    def served(self) -> None:
        self._growth = min(max(self._growth + _GROWTH_STEP, _SLOWEST_GROWTH), _FASTEST_GROWTH)
        self.window += 1 if self.window < self._familiar else self._growth
        self._pause_seconds *= _SHORTER
        self._pauses, self._claims = 0, _CLAIMS

    def refused(self, retry_after: float | None, is_retry: bool) -> None:
        """Called on a 429, before `leave`."""
        others = self.in_flight - 1
        if self._growth:
            self._familiar = others / 2
        # One at a time near the window, so that it keeps the fraction that it had gained.
        self._shrink(self.window - 1 if self.window < others + 2 else others)
        if not others and self._pauses < _MOST_PAUSES:
            self._pause(retry_after or 0)
        busiest = max(self._account.shares.values(), key=lambda share: share.in_flight)
        if is_retry and self._claims and busiest.in_flight > self.in_flight:
            self._claims -= 1
            busiest._shrink(min(busiest.window, busiest.in_flight) - 1)

    def _shrink(self, window: float) -> None:
        self.window = max(1, min(self.window, window))
        self._growth = 0.0

    def _pause(self, asked: float) -> None:
        backoff = self._backoff
        self._pause_seconds = min(max(2 * self._pause_seconds, backoff.initial), backoff.max)
        self._pauses += 1
        self._is_paused = True
        seconds = min(max(self._pause_seconds, asked), backoff.max)
        asyncio.get_running_loop().call_later(seconds, self._resume)

    def _resume(self) -> None:
        self._is_paused = False
        self._admit()

    def _has_room(self) -> bool:
        return self.in_flight + 1 <= self.window and not self._is_paused

    def _admit(self) -> None:
        while self._waiting and self._has_room():
            admitted = self._waiting.popleft()
            if not admitted.cancelled():
                self.in_flight += 1
                admitted.set_result(None)
