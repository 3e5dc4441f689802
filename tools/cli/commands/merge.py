from typing import Annotated, Any

import typer

from tools.cli.options import STAGES, AsJson, ExperimentName, workspace_of
from tools.cli.output import report, say, warn

app = typer.Typer()


@app.command(rich_help_panel=STAGES)
def merge(
    context: typer.Context,
    experiment: ExperimentName,
    fragments: Annotated[
        list[str], typer.Argument(metavar="FRAGMENT...", help="Database files or experiment names.")
    ],
    as_json: AsJson = False,
) -> None:
    """Join shards or model subsets into one experiment."""
    from tools.sharing.merge import merge as merge_fragments

    report(merge_fragments(workspace_of(context), experiment, fragments), as_json, _render)


def _render(merged: dict[str, Any]) -> None:
    name, cells = merged["experiment"], merged["cells"]
    say(
        f"Added {merged['added']:,} completions to {name}, which now has "
        f"{cells - merged['open_cells']:,} of its {cells:,} cells."
    )
    if twice := merged["cells_answered_twice"]:
        warn(
            f"The fragments overlap in {twice:,} of the cells. The answer merged last counts, and "
            "the cost of both. For repeats, use --runs."
        )
    if merged["open_cells"]:
        say(f"Next: merge the other fragments, or fill the open cells with: bench run {name}")
    else:
        say(f"Next: bench judge {name}")
