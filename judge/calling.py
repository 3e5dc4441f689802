"""Putting a panel's LLM judges to work side by side, live or through batch jobs."""

import asyncio
from collections.abc import Sequence

from harness.budget import Budget
from harness.config.bench import Config
from harness.providers.client import Clients
from judge.choosing import JudgeOptions
from judge.live import LiveJudge
from judge.sitting import Sitting


def call_judges(
    sittings: Sequence[Sitting], config: Config, options: JudgeOptions, budget: Budget
) -> None:
    asyncio.run(_call(sittings, config, options, budget))


async def _call(
    sittings: Sequence[Sitting], config: Config, options: JudgeOptions, budget: Budget
) -> None:
    concurrency = options.concurrency or config.judge.concurrency
    async with Clients(config.run) as clients:
        judges = [LiveJudge(each, clients.get(each.spec), budget) for each in sittings]
        await asyncio.gather(
            *(j.work(s.groups(), concurrency) for j, s in zip(judges, sittings, strict=True))
        )
