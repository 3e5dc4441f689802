"""Judging by ordinary requests, several at a time, within a budget."""

import asyncio
from collections.abc import Iterator
from contextlib import nullcontext

from harness.budget import Budget, BudgetReached
from harness.completion import ErrorClass
from harness.providers.client import Client
from harness.providers.faults import ModelFault, ModelStopped
from harness.providers.types import Request
from harness.usage import Charge
from judge.judgments import Outcome
from judge.llm import ask, hold
from judge.sitting import CellHearing, Sitting

# Outages in a row, each already retried, after which the judge is left for the next command.
OUTAGES_TO_STOP = 8


class LiveJudge:
    def __init__(self, sitting: Sitting, client: Client, budget: Budget) -> None:
        self._sitting = sitting
        self._client = client
        self._budget = budget
        self._answers = 0
        self._outages = 0

    async def work(self, groups: Iterator[list[CellHearing]], concurrency: int) -> None:
        """The first group goes alone, so that a bad key or model costs one request."""
        first = next(groups, None)
        if first and await self._work_through(iter([first])):
            await asyncio.gather(*(self._work_through(groups) for _ in range(concurrency)))

    async def _work_through(self, groups: Iterator[list[CellHearing]]) -> bool:
        sitting = self._sitting
        try:
            for group in groups:
                await hold(group, self._send, sitting.keep)
        except ModelStopped as stop:
            sitting.stopped, sitting.tally.state = sitting.stopped or stop.message, "stopped"
        except BudgetReached:
            sitting.tally.state = "over budget"
        return not sitting.tally.state

    async def _send(self, request: Request) -> Outcome:
        sitting = self._sitting
        likely = sitting.likely_cost(request, 1)
        self._budget.expect(sitting.judge, likely)
        # A free judge stays outside the budget, so that it always finishes.
        with await self._budget.reserve(sitting.judge) if likely else nullcontext() as reservation:
            if sitting.stopped:
                raise ModelStopped(sitting.stopped)

            def on_charge(charge: Charge) -> None:
                sitting.add_charge(charge)
                (reservation or self._budget).charge(charge.cost_usd)

            answers_before = self._answers
            outcome = await ask(self._client, request, on_charge, sitting.tally)
        self._watch_for_outage(outcome, answers_before)
        return outcome

    def _watch_for_outage(self, outcome: Outcome, answers_before: int) -> None:
        """Failures back off, so they end in bunches. One counts if nothing answered meanwhile."""
        if not (isinstance(outcome, ModelFault) and outcome.error_class is ErrorClass.INFRA):
            self._answers += 1
            self._outages = 0
        elif self._answers == answers_before:
            self._outages += 1
            if self._outages >= OUTAGES_TO_STOP:
                self._sitting.stopped = f"it keeps failing: {outcome.message}"
