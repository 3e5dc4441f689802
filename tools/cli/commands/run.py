from pathlib import Path
from typing import Annotated

import typer

from tools.cli import options, output

app = typer.Typer()

MAX_RUNS = 1000
MAX_CONCURRENCY = 4096


@app.command(rich_help_panel=options.STAGES)
def run(
    context: typer.Context,
    experiment: options.ExperimentName,
    dataset: Annotated[
        str | None, typer.Option("--dataset", metavar="DATASET", help="The cases to run.")
    ] = None,
    models: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Names from config, or VENDOR/ID. New ones are added."),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_RUNS, help="Passes over each case. Default 1."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Only a stable sample of N cases, across metrics."),
    ] = None,
    concurrency: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MAX_CONCURRENCY, help="Cases in flight per model. Default 8."
        ),
    ] = None,
    budget: options.BudgetUsd = None,
    no_budget: Annotated[
        bool, typer.Option("--no-budget", help="Lift the budget that an earlier run set.")
    ] = False,
    shard: Annotated[
        str | None,
        typer.Option(metavar="I/N", help="Run part I of N into a file of its own, to merge later."),
    ] = None,
    instructions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A system prompt to use for the agent.")
    ] = None,
    allow_drift: Annotated[
        bool,
        typer.Option("--allow-drift", help="Run though the catalog has changed, and record that."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate calls, tokens and dollars, and stop.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Run models through the search loop. The same command resumes; flags may then be left out."""
    from harness.errors import WorkRemains
    from runner.matrix_runner import estimate_experiment, run_experiment
    from runner.options import RunOptions
    from runner.plan import Shard
    from tools.cli.progress import showing_progress
    from tools.cli.render.run import print_estimate, print_run

    workspace = options.workspace_of(context)
    if no_budget and budget is not None:
        raise typer.BadParameter("give --budget or --no-budget, not both.")
    if models is not None and not options.name_list(models):
        raise typer.BadParameter("--models names no model.")
    # With -C, a file is looked for in the workspace when the current folder lacks it.
    if instructions and not instructions.exists():
        instructions = workspace.root / instructions
    asked = RunOptions(
        experiment,
        dataset=dataset,
        models=options.name_list(models),
        runs=runs,
        limit=limit,
        concurrency=concurrency,
        budget=budget,
        no_budget=no_budget,
        shard=None if shard is None else Shard.parse(shard),
        instructions=instructions,
        allow_drift=allow_drift,
    )
    if dry_run:
        with showing_progress() as progress:
            estimate = estimate_experiment(workspace, asked, progress)
        output.report(estimate.to_json(), as_json, lambda _: print_estimate(estimate))
        return
    with showing_progress() as progress:
        report = run_experiment(workspace, asked, progress)
    output.report(report.to_json(), as_json, lambda _: print_run(report))
    if report.remaining:
        shard_flag = f" --shard {asked.shard}" if asked.shard else ""
        budget_flag = " --budget USD" if report.budget_reached else ""
        raise WorkRemains(
            f"{report.why_unfinished()}\nTo go on: bench run {experiment}{shard_flag}{budget_flag}"
        )
