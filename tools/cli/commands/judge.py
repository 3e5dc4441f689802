"""`bench judge` and `bench judges`."""

from typing import Annotated

import typer

from tools.cli import output
from tools.cli.options import (
    STAGES,
    AsJson,
    BudgetUsd,
    ExperimentName,
    name_list,
    workspace_of,
)

app = typer.Typer()


@app.command(rich_help_panel=STAGES)
def judge(
    context: typer.Context,
    experiment: ExperimentName,
    judges: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="The panel: rules, models in the config, or VENDOR/ID. Default: the last named.",
        ),
    ] = None,
    judge_runs: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=15, help="Ask each LLM judge N times and keep the median."
        ),
    ] = None,
    budget: BudgetUsd = None,
    batch: Annotated[
        bool, typer.Option("--batch", help="Submit batch jobs. A later call collects them.")
    ] = False,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=1000, help="Requests at once, per judge.")
    ] = None,
    retry_long: Annotated[
        bool, typer.Option("--retry-long", help="Ask again about traces that were too long.")
    ] = False,
    abandon_batches: Annotated[
        bool,
        typer.Option("--abandon-batches", help="Stop waiting for open batch jobs, and ask anew."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Score whatever lacks a score under the current metrics and panel."""
    from harness.errors import WorkRemains
    from judge.stage import JudgeOptions, judge_experiment
    from tools.cli.progress import showing_progress
    from tools.cli.render.judging import print_judged

    if judges is not None and not name_list(judges):
        raise typer.BadParameter("name at least one judge.", param_hint="--judges")
    options = JudgeOptions(
        experiment,
        judges=tuple(name_list(judges)),
        runs=judge_runs,
        budget_usd=budget,
        batch=batch,
        concurrency=concurrency,
        retry_long=retry_long,
        abandon_batches=abandon_batches,
    )
    with showing_progress() as progress:
        report = judge_experiment(workspace_of(context), options, progress)
    for warning in report.warnings:
        output.warn(warning)
    output.report(report.to_json(), as_json, lambda _: print_judged(report))
    if unfinished := report.why_unfinished():
        raise WorkRemains(unfinished)
