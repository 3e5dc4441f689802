"""The `generate` section: the mix of a new dataset."""

from typing import Annotated

from pydantic import Field

from harness.validation import Strict

DEFAULT_LANGUAGES = {
    "es": 6.0,
    **dict.fromkeys(("zh", "fr", "vi", "ko", "pt", "hi", "ja", "ar", "tl"), 2.0),
    **dict.fromkeys(("de", "pl", "ru", "it", "th", "ms", "id"), 1.0),
}


class GenerateConfig(Strict):
    # Relative weights of the shoppers' languages. None means DEFAULT_LANGUAGES.
    languages: dict[str, Annotated[float, Field(ge=0)]] | None = None
    # The share of faithfulness cases that ask for something the shop doesn't have.
    no_match_share: float = Field(default=0.25, ge=0, le=1)
    # Attributes that change by the day. No case asks about them, and they don't count as drift.
    volatile_fields: tuple[str, ...] = ()
