"""Anthropic's Message Batches API."""

import json
from collections.abc import AsyncIterator, Mapping
from functools import partial
from typing import Any

from harness.providers.adapters.base import json_bytes
from harness.providers.adapters.messages import MessagesAdapter
from harness.providers.batch.base import JobStatus, Listed, Outcome, unstreamed
from harness.providers.error_table import classify
from harness.providers.faults import Transient
from harness.providers.types import Json

_PATH = "/v1/messages/batches"


class AnthropicJobs:
    max_requests = 100_000
    max_bytes = 240_000_000

    def __init__(self, adapter: MessagesAdapter) -> None:
        self._adapter = adapter
        self._sdk = adapter.sdk

    async def submit(self, bodies: Mapping[str, Json], tag: str) -> str:
        """The API has no place for `tag`."""
        requests = [{"custom_id": key, "params": unstreamed(body)} for key, body in bodies.items()]
        content = json_bytes({"requests": requests})
        job: Any = await self._sdk.post(_PATH, content=content, cast_to=object)
        return str(job["id"])

    async def newest_first(self) -> AsyncIterator[Listed]:
        async for job in self._sdk.messages.batches.list(limit=100):
            counts = job.request_counts
            ended = counts.succeeded + counts.errored + counts.canceled + counts.expired
            yield Listed(job.id, job.created_at, None, counts.processing + ended)

    async def poll(self, job_id: str) -> JobStatus:
        job = await self._sdk.messages.batches.retrieve(job_id)
        return JobStatus(job.processing_status == "ended", job.processing_status)

    async def outcomes(self, job_id: str) -> dict[str, Outcome]:
        # Not from the job's `results_url`, which would lead past a gateway to Anthropic itself.
        lines = await self._sdk.get(f"{_PATH}/{job_id}/results", cast_to=bytes)
        results = map(json.loads, filter(None, lines.splitlines()))
        return {each["custom_id"]: self._outcome(each["result"]) for each in results}

    def _outcome(self, result: Json) -> Outcome:
        if result["type"] == "succeeded":
            return partial(self._adapter.whole, result["message"])
        if result["type"] == "errored":
            return classify(None, result["error"])
        return Transient(f"the batch left the request unanswered: {result['type']}")
