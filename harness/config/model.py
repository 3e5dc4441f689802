"""The `models` section: how to reach a model, and what it costs."""

from typing import Any

from pydantic import Field

from harness.validation import Strict


class Price(Strict):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)


class ModelConfig(Strict):
    provider: str
    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    effort: str | None = None
    params: dict[str, Any] = Field(default_factory=dict)
    price: Price | None = None
    billed_ratio: dict[str, float] = Field(default_factory=dict)
