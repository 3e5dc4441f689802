"""The `judge` section: who grades, and how their verdicts are combined."""

from pydantic import Field

from harness.validation import Strict


class JudgeConfig(Strict):
    panel: tuple[str, ...] = ("rules",)
    runs: int = Field(default=2, ge=1)
    require_search: bool = False
