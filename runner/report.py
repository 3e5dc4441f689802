"""How an experiment stands when a run ends."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class ModelReport:
    model: str
    total: int
    # Cells that no further run will touch.
    done: int
    # Of those, how many an earlier command finished.
    resumed: int
    # Cells by error class. INFRA, and EMPTY until it has been retried, are not done.
    errors: dict[str, int]
    retries: int
    # Across resumes. None when the cost of some answer is unknown.
    spend_usd: float | None
    stopped: str | None
    last_outage: str | None


@dataclass(frozen=True)
class RunReport:
    experiment: str
    dataset: str
    agent_version: str
    # The cases that this call covered, out of the dataset's.
    cases: int
    dataset_cases: int
    runs: int
    shard: str | None
    models: tuple[ModelReport, ...]
    # The known spend of the whole experiment, judging aside.
    spend_usd: float
    # The part of it that is an estimate, for requests whose usage was never reported.
    estimated_usd: float
    budget_usd: float | None
    budget_reached: bool

    @property
    def remaining(self) -> int:
        return sum(model.total - model.done for model in self.models)

    def why_unfinished(self) -> str:
        """Each cause of open cells, with its fix. Empty when there are none."""
        if not self.remaining:
            return ""
        lines = [f"{self.remaining:,} {'cell is' if self.remaining == 1 else 'cells are'} open."]
        if self.budget_reached:
            lines.append(
                f"The budget of ${self.budget_usd:g} is used up (${self.spend_usd:.4g} spent). "
                "Give a larger --budget to go on."
            )
        for model in self.models:
            if model.stopped:
                lines.append(f"{model.model} stopped: {model.stopped}")
            elif outages := model.errors.get("INFRA"):
                last = f", the last with: {model.last_outage}" if model.last_outage else "."
                lines.append(f"{model.model}: {outages:,} failed for infrastructure reasons{last}")
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"remaining": self.remaining}
