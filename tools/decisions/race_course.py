"""What a race is run over, and how far it has got."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from harness.dataset import load_dataset
from harness.errors import BenchError
from harness.providers.resolve import resolve_model
from harness.store.experiment import Experiment, read_experiment
from harness.workspace import Workspace
from judge.rules import RULES
from metrics.registry import check_cases, get_metric
from runner.options import RunOptions
from runner.plan import Matrix
from tools.analysis.scores import PUBLIC
from tools.decisions.steps import ANY_QUALITY, STEPS, share_of

RACE_FORMAT = 1
_SETTING = "race"


@dataclass(frozen=True)
class RaceOptions:
    # As for `bench run`, except that the budget covers judging too.
    run: RunOptions
    step: str | None = None
    judges: tuple[str, ...] = ()


@dataclass(frozen=True)
class Course:
    """The `race` setting. Drops are stored, so that a resume never reopens a decision."""

    dataset: str
    models: list[str]
    cases: int
    step: str
    budget: float | None
    # The number of cases at the last look.
    looked: int = 0
    dropped: list[dict[str, Any]] = field(default_factory=list)

    @property
    def running(self) -> list[str]:
        out = {drop["model"] for drop in self.dropped}
        return [model for model in self.models if model not in out]

    @property
    def finished(self) -> bool:
        return len(self.running) == 1 or self.looked == self.cases

    def save(self, experiment: Experiment) -> None:
        experiment.save_setting(_SETTING, {"format_version": RACE_FORMAT} | asdict(self))


def set_course(workspace: Workspace, options: RaceOptions) -> tuple[Course, list[str]]:
    """The course and its cases in order. Bad input is refused here, before anything is spent."""
    run = options.run
    stored, matrix, begun_on = _stored(workspace, run.experiment)
    dataset, models = run.dataset or begun_on, list(run.models or (stored or matrix).models)
    if not dataset or len(models) < 2:
        raise BenchError("A race needs --dataset, and two or more models in --models.")
    step = options.step or (stored.step if stored else "best_only")
    if not share_of(step):
        raise BenchError(
            f"With --step {ANY_QUALITY} nobody could drop out. Use one of {', '.join(STEPS)}."
        )
    for judge in set(options.judges or workspace.config.judge.panel) - {RULES}:
        resolve_model(judge, workspace.config).check_key()
    order = _public_cases(workspace, dataset, replace(matrix, limit=run.limit or matrix.limit))
    budget = None if run.no_budget else run.budget or (stored or matrix).budget
    # Another field, step or length starts the looks over, on the answers that are already there.
    if stored and (set(stored.models), stored.step, stored.cases) == (
        set(models),
        step,
        len(order),
    ):
        return replace(stored, dataset=dataset, budget=budget), order
    return Course(dataset, models, len(order), step, budget), order


def _stored(workspace: Workspace, name: str) -> tuple[Course | None, Matrix, str | None]:
    path = workspace.experiment_path(name)
    if not path.is_file():
        return None, Matrix(), None
    with read_experiment(path) as experiment:
        stored = experiment.setting(_SETTING)
        if stored and (version := stored.pop("format_version")) > RACE_FORMAT:
            raise BenchError(f"{path} holds a race of format {version}. Upgrade aislebench.")
        dataset = experiment.setting("dataset", {}).get("name")
        return stored and Course(**stored), Matrix.of(experiment) or Matrix(), dataset


def _public_cases(workspace: Workspace, name: str, matrix: Matrix) -> list[str]:
    """Only these count towards Overall, so the others are left for `bench run`."""
    dataset = load_dataset(workspace, name)
    check_cases(dataset.cases, str(workspace.dataset_path(name)))
    cases = matrix.cases(dataset.cases)
    if names := [case.name for case in cases if get_metric(case.task_type).track == PUBLIC]:
        return names
    raise BenchError(
        f"Dataset '{name}' has no case of a public metric to race on. Use `bench run`."
    )
