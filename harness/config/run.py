"""The `run` section: limits on the agent loop, and on every request to a model."""

from pydantic import Field

from harness.validation import Strict


class Backoff(Strict):
    initial: float = Field(default=1, ge=0)
    max: float = Field(default=60, ge=0)


class RunConfig(Strict):
    timeout: float = Field(default=180, gt=0)
    max_turns: int = Field(default=8, ge=1)
    backoff: Backoff = Backoff()
