"""The `generate` section: the mix of a new dataset."""

from harness.validation import Strict


class GenerateConfig(Strict):
    languages: dict[str, float] | None = None
