"""Gemini's Batch API, with the requests inline."""

from collections.abc import AsyncIterator, Mapping
from functools import partial

from google.genai import types

from harness.errors import BenchError
from harness.providers.adapters.gemini import GeminiAdapter
from harness.providers.batch.base import JobStatus, Listed, Outcome
from harness.providers.error_table import classify
from harness.providers.types import Json

_ENDED = ("succeeded", "partially_succeeded", "failed", "cancelled", "expired")


class GeminiJobs:
    max_requests = 100_000
    max_bytes = 18_000_000

    def __init__(self, adapter: GeminiAdapter) -> None:
        if "extra_body" in adapter.spec.params:
            raise BenchError(
                f"A Gemini batch can't carry the `extra_body` of '{adapter.spec.name}'. "
                "Remove it, or leave out --batch."
            )
        self._adapter = adapter
        self._batches = adapter.sdk.aio.batches

    async def submit(self, bodies: Mapping[str, Json], tag: str) -> str:
        requests = [
            types.InlinedRequest(**body, metadata={"key": key}) for key, body in bodies.items()
        ]
        job = await self._batches.create(
            model=self._adapter.spec.model, src=requests, config={"display_name": tag}
        )
        return str(job.name)

    async def newest_first(self) -> AsyncIterator[Listed]:
        # The API promises no order.
        jobs = [
            Listed(job.name, job.create_time, job.display_name)
            async for job in await self._batches.list(config={"page_size": 100})
            if job.name and job.create_time
        ]
        for listed in sorted(jobs, key=lambda each: each.created, reverse=True):
            yield listed

    async def poll(self, job_id: str) -> JobStatus:
        job = await self._batches.get(name=job_id)
        state = job.state.value.lower().removeprefix("job_state_") if job.state else "pending"
        return JobStatus(state in _ENDED, state)

    async def outcomes(self, job_id: str) -> dict[str, Outcome]:
        job = await self._batches.get(name=job_id)
        results = (job.dest and job.dest.inlined_responses) or ()
        return {each.metadata["key"]: self._outcome(each) for each in results if each.metadata}

    def _outcome(self, result: types.InlinedResponse) -> Outcome:
        if result.response:
            return partial(self._adapter.whole, result.response)
        return classify(None, result.error.model_dump() if result.error else "no answer")
