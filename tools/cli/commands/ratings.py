"""`bench ratings`: its subcommands, in the order of the work."""

import typer

from tools.cli.commands import ratings_filing, ratings_reading
from tools.cli.options import DECIDE

ratings = typer.Typer(no_args_is_help=True)
ratings.add_typer(ratings_filing.app)
ratings.add_typer(ratings_reading.app)

app = typer.Typer()
app.add_typer(
    ratings,
    name="ratings",
    help="Shortlist models from benchmark results that others reported.",
    rich_help_panel=DECIDE,
)
