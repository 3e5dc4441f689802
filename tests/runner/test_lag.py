import asyncio

import pytest

from runner.lag import PROBE_SECONDS, LagProbe
from tests.support.simulated_time import simulated


@pytest.mark.parametrize(("busy_seconds", "words"), [(0.005, None), (0.05, "waited 50 ms")])
def test_a_busy_process_warns_that_its_latency_is_too_high(busy_seconds, words):
    probe = LagProbe()

    async def work():
        watch = asyncio.create_task(probe.watch())
        await asyncio.sleep(0)
        for _ in range(40):
            asyncio.get_running_loop().selector.now += PROBE_SECONDS + busy_seconds
            for _ in range(3):
                await asyncio.sleep(0)
        watch.cancel()

    simulated(work())
    assert words in probe.warning() if words else probe.warning() is None
