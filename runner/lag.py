"""Noticing when the process is too busy to time requests fairly."""

import asyncio

PROBE_SECONDS = 0.1
_ENOUGH_PROBES = 30
# A loop of two turns waits about five times, so this is 5% of a two-second answer.
_TOLERATED_SECONDS = 0.02


class LagProbe:
    """A timer that fires late shows how long an arrived byte waits before its time is taken."""

    def __init__(self) -> None:
        self._probes = 0
        self._late_seconds = 0.0

    async def watch(self) -> None:
        """Runs until cancelled."""
        now = asyncio.get_running_loop().time
        while True:
            due = now() + PROBE_SECONDS
            await asyncio.sleep(PROBE_SECONDS)
            self._probes += 1
            self._late_seconds += now() - due

    def warning(self) -> str | None:
        if self._probes < _ENOUGH_PROBES:
            return None
        if (mean := self._late_seconds / self._probes) <= _TOLERATED_SECONDS:
            return None
        return (
            f"The machine was busy: network events waited {mean * 1000:.0f} ms on average, so the "
            "recorded latency is too high. If it matters, use a lower --concurrency."
        )
