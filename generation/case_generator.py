"""`bench generate`: snapshot the catalog, then draft, check and write its cases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from generation.authors.drafting import MetricTarget, draft_from_templates
from generation.catalog.language import language_warning
from generation.context import GenerationContext, open_context
from generation.dataset.cases import anchors_of, cases_of
from generation.dataset.dataset_files import name_is_taken, write_dataset
from generation.dataset.draft_reviewer import DraftReviewer
from generation.dataset.funnel import MetricDrafts, funnel_of
from generation.dataset.journal import Journal, open_journal
from generation.dataset.mix import mix_of
from generation.options import (
    BUILT_IN,
    GENERATED_METRICS,
    Funnel,
    GenerateOptions,
    GenerateReport,
    Status,
)
from generation.sources.case_table import CaseTable, rubric_cases
from generation.sources.judged_cases import judged_cases
from generation.sources.judgment_files import Judgments
from generation.sources.log_cases import log_cases
from generation.sources.source_file import read_source
from harness.dataset import DATASET_FORMAT, Case, Dataset
from harness.digest import digest
from harness.errors import BenchError
from harness.progress import Progress
from harness.search.shop import Shop, open_shop
from harness.search.snapshots import keeping_snapshot
from harness.workspace import Workspace
from metrics.registry import get_metric

__all__ = ["GenerateOptions", "GenerateReport", "generate_dataset"]

_FROM_A_SHEET = "sheet"


def generate_dataset(
    workspace: Workspace, options: GenerateOptions, progress: Progress
) -> GenerateReport:
    workspace.dataset_path(options.name)  # a bad name is refused before any work
    app, config = workspace.config.app(options.app), workspace.config.generate
    if options.sheet:
        return _from_file(workspace, options, options.sheet, progress)
    targets = [
        MetricTarget(
            name,
            options.wanted,
            mix_of(name, config, app.language),
            options.seed,
            bool(options.model),
        )
        for name in options.task_types
    ]
    if options.model:
        return _by_llm(workspace, options, targets, progress)
    with _opened(workspace, options, None, progress) as (context, journal):
        by_metric = [
            draft_from_templates(context, DraftReviewer(journal), target, progress)
            for target in targets
        ]
        return _publish(workspace, options, context, journal, by_metric)


def _by_llm(
    workspace: Workspace,
    options: GenerateOptions,
    targets: Sequence[MetricTarget],
    progress: Progress,
) -> GenerateReport:
    # Imported here, since the providers take longer to load than a small catalog to read.
    from generation.authors.llm import LlmAuthor, author_spec
    from generation.authors.paying import author_budget

    spec = author_spec(str(options.model), workspace.config)
    with _opened(workspace, options, spec.behaviour(), progress) as (context, journal):
        # Only the answers already paid for can give the cases that are there.
        is_taken = workspace.dataset_path(options.name).exists()
        refusal = name_is_taken(workspace, options.name) if is_taken else None
        cases = sum(target.wanted for target in targets)
        with author_budget(
            spec, journal, options.budget, workspace.config.budget, cases, progress
        ) as budget:
            author = LlmAuthor(spec, workspace.config.run, budget, context, journal, refusal)
            by_metric = [author.draft_metric(target, progress) for target in targets]
        if author.stopped:
            report = _report(workspace, options, funnel_of(by_metric), "unfinished")
            report |= {"cases": 0, "why_unfinished": str(author.stopped)}
        else:
            report = _publish(workspace, options, context, journal, by_metric)
        return report | {"spend_usd": author.spend_usd}


@contextmanager
def _opened(
    workspace: Workspace, options: GenerateOptions, author: object, progress: Progress
) -> Iterator[tuple[GenerationContext, Journal]]:
    with open_shop(workspace, options.app) as shop:
        for warning in filter(None, [*shop.warnings, language_warning(shop)]):
            progress.warn(warning)
        with open_drafting(workspace, shop, options.name, options.seed, author, progress) as opened:
            context = opened[0]
            with keeping_snapshot(
                workspace, context.snapshot.content_hash, context.catalog.lines()
            ):
                yield opened


@contextmanager
def open_drafting(
    workspace: Workspace, shop: Shop, dataset: str, seed: int, author: object, progress: Progress
) -> Iterator[tuple[GenerationContext, Journal]]:
    """Yield the catalog, read and indexed, and the journal of the dataset that is being made."""
    with open_context(shop, workspace.config, seed, progress) as context:
        recipe = [
            [version("aislebench"), *(get_metric(name).version for name in GENERATED_METRICS)],
            [context.snapshot.content_hash, shop.settings(), context.language, context.currency],
            [context.config.model_dump(), context.max_turns, shop.config.attributes, seed, author],
        ]
        with open_journal(workspace, dataset, digest(recipe)) as journal:
            yield context, journal


def _from_file(
    workspace: Workspace, options: GenerateOptions, path: Path, progress: Progress
) -> GenerateReport:
    source = read_source(path, options.queries)
    if isinstance(source, CaseTable):
        cases, funnel, left_out = rubric_cases(source, options.app)
        report = _write(
            workspace, options, cases, {"funnel": funnel, "snapshot": None, "anchors": {}}
        )
        return report | {"left_out": left_out}
    with _opened(workspace, options, None, progress) as (context, journal):
        if isinstance(source, Judgments):
            made = judged_cases(context, source)
        else:
            for warning in source.warnings:
                progress.warn(warning)
            made = log_cases(context, journal, source, progress)
        if not made.candidates:
            raise BenchError(f"{path} holds no query, so nothing was written. Export it again.")
        return _publish(workspace, options, context, journal, made.by_metric, made.funnel) | {
            "left_out": made.left_out,
            "without_truth": made.without_truth,
            "searches": made.searches,
        }


def _publish(
    workspace: Workspace,
    options: GenerateOptions,
    context: GenerationContext,
    journal: Journal,
    by_metric: Sequence[MetricDrafts],
    funnel: Funnel | None = None,
) -> GenerateReport:
    shortfalls = [drafted.shortfall for drafted in by_metric if drafted.shortfall]
    cases = cases_of(context, by_metric)
    if not cases:
        raise BenchError(" ".join(["No case could be made, so nothing was written.", *shortfalls]))
    meta = {
        "seed": options.seed,
        "shortfalls": shortfalls,
        "funnel": funnel or funnel_of(by_metric),
    }
    report = _write(workspace, options, cases, meta | anchors_of(context, cases))
    slots = (candidate.slot for drafted in by_metric for candidate in drafted.kept)
    names = (case.name for case in cases)
    journal.add_kept(Dataset(options.name, tuple(cases)).digest, zip(slots, names, strict=True))
    return report | {"shortfalls": shortfalls}


def _write(
    workspace: Workspace, options: GenerateOptions, cases: Sequence[Case], meta: dict[str, Any]
) -> GenerateReport:
    report = _report(workspace, options, meta["funnel"], "written")
    stamp = {"format_version": DATASET_FORMAT, "app": options.app, "author": report["author"]}
    is_new = write_dataset(workspace, Dataset(options.name, tuple(cases), stamp | meta))
    return report if is_new else report | {"status": "unchanged"}


def _report(
    workspace: Workspace, options: GenerateOptions, funnel: Funnel, status: Status
) -> GenerateReport:
    return {
        "dataset": options.name,
        "app": options.app,
        "author": _FROM_A_SHEET if options.sheet else options.model or BUILT_IN,
        "path": str(workspace.dataset_path(options.name)),
        "cases": funnel["kept"],
        "funnel": funnel,
        "status": status,
        "shortfalls": [],
        "left_out": [],
        "without_truth": [],
        "searches": None,
        "spend_usd": 0.0,
        "why_unfinished": None,
    }
