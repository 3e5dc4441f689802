"""Putting a panel's LLM judges to work side by side, live or through batch jobs."""

import asyncio
from collections.abc import Sequence

from harness.budget import Budget
from harness.config.bench import Config
from harness.providers.batch.jobs import BatchJobs
from harness.providers.client import Clients
from judge.batch import BatchJudge
from judge.choosing import JudgeOptions
from judge.live import LiveJudge
from judge.sitting import Sitting


async def call_judges(
    sittings: Sequence[Sitting], config: Config, options: JudgeOptions, budget: Budget
) -> None:
    async with Clients(config.run) as clients:
        connected = [(sitting, clients.get(sitting.spec)) for sitting in sittings]
        live = []
        for sitting, client in connected:
            held: set[str] = set()
            if options.batch or sitting.open_jobs():
                batches = BatchJudge(sitting, BatchJobs(client), budget)
                await batches.collect()
                if options.batch and not sitting.stopped:
                    await batches.submit()
                held = batches.held_cells()
            if not options.batch:
                live.append((LiveJudge(sitting, client, budget), sitting.groups(held)))
        concurrency = options.concurrency or config.judge.concurrency
        await asyncio.gather(*(judge.work(groups, concurrency) for judge, groups in live))
