"""The one retry layer. The SDKs' own are switched off."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar

from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception_type,
    wait_exponential,
    wait_random_exponential,
)

from harness.completion import ErrorClass
from harness.config.run import Backoff
from harness.progress import Tally
from harness.providers.faults import ModelFault, Transient

T = TypeVar("T")


async def with_retries(
    attempt: Callable[[], Awaitable[T]], backoff: Backoff, tally: Tally | None = None
) -> T:
    """Await `attempt()` again while it raises Transient, then raise ModelFault(INFRA)."""
    try:
        return await attempt()  # most succeed at once, and never pay for setting up the policy
    except Transient as fault:
        first_fault = fault
    policy = _Policy(backoff, tally or Tally())
    retrying = AsyncRetrying(
        retry=retry_if_exception_type(Transient),
        stop=policy.is_spent,
        wait=policy.seconds_to_wait,
        sleep=policy.sleep,
        retry_error_callback=_give_up,
    )
    async for each in retrying:
        with each:
            if each.retry_state.attempt_number == 1:
                raise first_fault
            result = await attempt()
    return result


class _Policy:
    def __init__(self, backoff: Backoff, tally: Tally) -> None:
        self._backoff = backoff
        self._tally = tally
        # Rate limits and outages each have their own allowance.
        self._failures: Counter[type[Transient]] = Counter()

    def is_spent(self, state: RetryCallState) -> bool:
        fault = _fault(state)
        self._tally.last_fault = fault.message
        self._failures[type(fault)] += 1
        return fault.asks_too_long or self._failures[type(fault)] >= fault.attempts

    def seconds_to_wait(self, state: RetryCallState) -> float:
        """Between half and all of a step that doubles, and never less than the provider asks."""
        half = {"multiplier": self._backoff.initial / 2, "max": self._backoff.max / 2}
        backoff = wait_exponential(**half)(state) + wait_random_exponential(**half)(state)
        return max(backoff, _fault(state).retry_after or 0)

    async def sleep(self, seconds: float) -> None:
        self._tally.retries += 1
        self._tally.waiting += 1
        try:
            await asyncio.sleep(seconds)
        finally:
            self._tally.waiting -= 1


def _fault(state: RetryCallState) -> Transient:
    fault = state.outcome and state.outcome.exception()
    assert isinstance(fault, Transient)
    return fault


def _give_up(state: RetryCallState) -> NoReturn:
    fault = _fault(state)
    if fault.asks_too_long:
        why = f"the provider asks for a wait of {fault.retry_after:.0f} s"
    else:
        why = f"after {state.attempt_number} attempts"
    raise ModelFault(ErrorClass.INFRA, f"{fault.message} ({why})") from None
