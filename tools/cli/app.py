"""The `bench` command: global options, and expected errors turned into exit codes."""

import errno
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from harness.errors import BenchError, WorkRemains
from tools.cli import output
from tools.cli.commands import (
    aggregate,
    audit,
    board,
    bundles,
    decide,
    demo,
    generate,
    init,
    judge,
    merge,
    ratings,
    release,
    run,
    status,
)

app = typer.Typer(
    help="Which LLM should run your product-search agent, at what cost, and how sure that is.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback that shows local variables could show a key.
    pretty_exceptions_enable=False,
)
for family in (
    *(demo, init, generate, run, judge, aggregate, status, merge),
    *(decide, audit, release, board, bundles, ratings),
):
    app.add_typer(family.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        output.say(f"aislebench {version('aislebench')}")
        raise typer.Exit


@app.callback()
def choose_workspace(
    context: typer.Context,
    directory: Annotated[
        Path,
        typer.Option(
            "-C", metavar="DIR", help="The folder that holds config/, datasets/ and results/."
        ),
    ] = Path(),
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    context.obj = directory


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    try:
        app(args=arguments, prog_name="bench")
    except SystemExit as stop:
        return int(stop.code or 0)
    except BenchError as error:
        output.complain(str(error))
        return error.exit_code
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            output.complain("The disk is full. Free some space and run the same command again.")
            return WorkRemains.exit_code
        if error.filename is None:
            raise
        output.complain(f"{error.filename}: {error.strerror}.")
        return BenchError.exit_code
    return 0


def entry_point() -> None:
    sys.exit(main())
