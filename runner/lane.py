"""One model's work: preflight, its cells, and a sweep of those that another try may mend.

Each model has a lane of its own, so a slow or dead one holds up no other. The one exception is
money: near the end of a budget, a model that is ahead leaves the rest for those behind.
"""

import asyncio
import random
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

from harness.budget import Budget, BudgetReached, Reservation
from harness.completion import Cell, Completion, ErrorClass, new_uid
from harness.config.run import Backoff
from harness.pricing import price_usage
from harness.progress import Progress
from harness.providers.faults import ModelFault, ModelStopped
from harness.providers.spec import ModelSpec
from harness.usage import Charge
from runner.agent import Agent, Job
from runner.breaker import Breaker
from runner.recorder import Recorder
from runner.sheet import OPEN, Sheet, Standing

# Cells that start together end together, and each would then wait for the others' CPU time
# while its clock runs. About one loop's CPU time between first starts keeps them apart.
START_GAP_SECONDS = 0.004
# A paused model's shortest rest, in initial backoffs, and its longest, in maximum backoffs.
SHORTEST_REST = 32
LONGEST_REST = 5


@dataclass
class Crew:
    """What the lanes of one run share."""

    recorder: Recorder
    budget: Budget
    progress: Progress
    concurrency: int
    backoff: Backoff
    preflight: bool
    lanes: list["Lane"] = field(default_factory=list)
    starting: asyncio.Lock = field(default_factory=asyncio.Lock)


class Lane:
    def __init__(self, crew: Crew, spec: ModelSpec, agent: Agent, sheet: Sheet) -> None:
        self.spec = spec
        self.sheet = sheet
        self.tally = crew.progress.tallies[spec.name]
        # Why the model gave up before its cells were done.
        self.stopped: str | None = None
        self.last_outage: str | None = None
        self._crew = crew
        self._agent = agent
        self._is_free = price_usage(spec, None) == 0
        self._breaker = Breaker()
        self._failed_preflight = False
        self._in_flight = self._most_in_flight = 0
        self._cell_ended = asyncio.Event()
        self._first_pass_ended = asyncio.Event()
        # How far along the common order of cells the model is, and whether it is going further.
        self._position = len(sheet) - sheet.count(Standing.UNTRIED)
        self._is_advancing = True

    async def run(self) -> None:
        if self._crew.preflight:
            await self._preflight()
        await self._try_all(Standing.INFRA, Standing.UNTRIED)
        self._first_pass_ended.set()
        await self._sweep()
        if self._breaker.is_open and self.sheet.remaining:
            self._stop(f"it keeps failing: {self.last_outage}")
        if self.sheet.remaining and not self.stopped:
            self.tally.state = "out of budget" if self._is_out_of_budget else "unfinished"

    async def _preflight(self) -> None:
        budget, model = self._crew.budget, self.spec.name
        payee = f"preflight of {model}"
        budget.expect(payee, budget.usual_cost(model))
        self.tally.state = "preflight"
        try:
            reservation = None if self._is_free else await budget.reserve(payee)
            with reservation or nullcontext():
                await self._agent.preflight(
                    lambda charge: self._charge("preflight", charge, reservation, None), self.tally
                )
                budget.expect(model, 2 * budget.usual_cost(payee) if reservation else 0)
        except ModelStopped as stop:
            self._stop(stop.message)
        except ModelFault as fault:
            self._failed_preflight = fault.error_class is ErrorClass.INFRA
            self._breaker.close(on_trial=self._failed_preflight)
        except BudgetReached:
            pass
        if not self.stopped:
            self.tally.state = ""

    async def _sweep(self) -> None:
        """A paused model is tried again until a round at the very end brings no answer."""
        while self.sheet.remaining and not self.stopped and not self._is_out_of_budget:
            is_the_end = await self._rest() if self._breaker.is_open else False
            answers = self._breaker.answers
            await self._try_all(Standing.UNTRIED, Standing.EMPTY_ONCE, Standing.INFRA)
            if not self._breaker.is_open or (is_the_end and self._breaker.answers == answers):
                break
        await self._try_all(Standing.EMPTY_ONCE)

    async def _rest(self) -> bool:
        """Wait out a pause. Returns whether every model has been through its cells."""
        self.tally.state = "paused"
        self._crew.progress.warn(
            f"{self.spec.name} keeps failing ({self.last_outage}). It will be tried again."
        )
        backoff = self._crew.backoff
        never_reached = self._failed_preflight and not self._breaker.answers
        if not never_reached:
            await asyncio.sleep(min(backoff.max, backoff.initial * SHORTEST_REST))
        with suppress(TimeoutError):
            async with asyncio.timeout(max(backoff.max, 60) * LONGEST_REST):
                for lane in self._crew.lanes:
                    await lane._first_pass_ended.wait()
        self._breaker.close(on_trial=never_reached)
        self.tally.state = ""
        return all(lane._first_pass_ended.is_set() for lane in self._crew.lanes)

    async def _try_all(self, *standings: Standing) -> None:
        for standing in standings:
            self._is_advancing = Standing.UNTRIED in standings
            async with asyncio.TaskGroup() as cells:
                with suppress(BudgetReached):
                    await self._start_each(self._indexes(standing), cells)
        self._is_advancing = False
        self._crew.budget.reconsider()

    def _indexes(self, standing: Standing) -> Iterable[int]:
        found = self.sheet.indexes(standing)
        if standing is not Standing.INFRA:
            return found
        # In a fixed order, a few cases that always fail could pause the model before the others.
        shuffled = list(found)
        random.Random().shuffle(shuffled)
        return shuffled

    async def _start_each(self, indexes: Iterable[int], cells: asyncio.TaskGroup) -> None:
        for index in indexes:
            if not await self._wait_for_room():
                return
            reservation = None
            if not self._is_free:
                reservation = await self._crew.budget.reserve(self.spec.name, self._owed_to_others)
            self._position += self.sheet.standing(index) == Standing.UNTRIED
            self._in_flight += 1
            cells.create_task(self._attempt(index, reservation))

    async def _wait_for_room(self) -> bool:
        """False when no more cells should start. An answer still in flight can end a pause."""
        crew = self._crew
        while self._in_flight >= (1 if self._breaker.is_open else crew.concurrency):
            self._cell_ended.clear()
            await self._cell_ended.wait()
        if self._in_flight > self._most_in_flight and not self.spec.is_baseline:
            self._most_in_flight = self._in_flight
            async with crew.starting:
                await asyncio.sleep(START_GAP_SECONDS)
        return not (self.stopped or self._breaker.is_open)

    def _owed_to_others(self) -> float:
        """What it would cost to bring every model that is behind this one level with it."""
        return sum(
            (self._position - lane._position) * self._crew.budget.usual_cost(lane.spec.name)
            for lane in self._crew.lanes
            if lane._is_advancing and lane._position < self._position
        )

    async def _attempt(self, index: int, reservation: Reservation | None) -> None:
        case, run = self.sheet.case_and_run(index)
        uid, model, recorder = new_uid(), self.spec.name, self._crew.recorder
        job = Job(
            uid,
            Cell(model, case.name, run),
            case,
            self.tally,
            on_charge=lambda charge: self._charge("run", charge, reservation, uid),
            check_budget=self._crew.budget.check if reservation else lambda: None,
        )
        answers_at_start = self._breaker.answers
        recorder.in_flight[model] += not self._is_free
        try:
            with reservation or nullcontext():
                completion, trace = await self._agent.answer(job)
            await recorder.finish(completion, trace)
            self._count(index, completion, answers_at_start)
        except ModelStopped as stop:
            self._stop(stop.message)
        except BudgetReached:
            pass
        finally:
            recorder.in_flight[model] -= not self._is_free
            self._in_flight -= 1
            self._cell_ended.set()

    def _charge(
        self, stage: str, charge: Charge, reservation: Reservation | None, uid: str | None
    ) -> None:
        self._crew.recorder.charge(stage, self.spec.name, charge, uid)
        self.tally.spend_usd += charge.cost_usd or 0.0
        if reservation is None:
            return
        reservation.charge(charge.cost_usd)
        if charge.cost_usd is None and not charge.failed and self._crew.budget.limit_usd:
            self._stop("it reports no usage, so --budget can't count what it spends")

    def _count(self, index: int, completion: Completion, answers_at_start: int) -> None:
        before = self.sheet.standing(index)
        self.sheet.record(index, completion.error_class)
        after = self.sheet.standing(index)
        self.tally.done += after not in OPEN
        self.tally.errors += (after != Standing.ANSWERED) - (before != Standing.UNTRIED)
        if completion.error_class is ErrorClass.INFRA:
            self.last_outage = completion.error
            self._breaker.failed(answers_at_start)
        else:
            self._breaker.answered()

    def _stop(self, why: str) -> None:
        if self.stopped is None:
            self.stopped = why
            self.tally.state = "stopped"
            self._crew.progress.warn(f"{self.spec.name} stopped: {why}")
            self._crew.recorder.experiment.add_event("model_stopped", {"model": self.spec.name})

    @property
    def _is_out_of_budget(self) -> bool:
        return self._crew.budget.reached and not self._is_free
