"""Changes to the board, on a terminal."""

from collections.abc import Sequence

from tools.analysis.completeness import counted
from tools.cli import output
from tools.release.changelog import Entry
from tools.release.proposal import Proposal
from tools.site.wording import UNKNOWN, movement


def print_proposal(proposal: Proposal, applied: bool) -> None:
    if proposal.changes_nothing:
        if not proposal.objections:
            output.say("config/golden.yaml says just that already, so nothing changed.")
        return
    _print_entry(proposal.entry, "" if applied else "Preview. ")
    if proposal.objections:
        return
    pin, rows = proposal.pin, sum(move.after is not None for move in proposal.entry.moved)
    if pin.release and rows < pin.min_public_models:
        output.warn(f"The board is down to {rows} of the {pin.min_public_models} rows it needs.")
    if release := proposal.entry.release:
        output.say(
            "Traces are public: the site will show queries, products, the prompt and endpoints."
            if release.publish_traces
            else "Traces stay off the public site."
        )
    if not applied:
        output.say("Nothing was changed. Leave out --dry-run to do it.")
        return
    following = "bench board" if pin.release else "bench promote EXPERIMENT"
    output.say(f"Wrote config/golden.yaml and config/changelog.yaml. Next: {following}")


def print_changelog(entries: Sequence[Entry]) -> None:
    for entry in entries:
        _print_entry(entry, f"{entry.date}  ")
    if not entries:
        output.say("The board has no history yet. Start it with `bench promote EXPERIMENT`.")


def _print_entry(entry: Entry, prefix: str) -> None:
    output.say(prefix + entry.title + (f" ({entry.note})" if entry.note else ""))
    if entry.promoted:
        versions = f"Dataset {entry.dataset}, metrics {entry.metrics_version or UNKNOWN}"
        output.say(f"{versions}, promoted {entry.promoted}.")
    for change in entry.changed:
        output.say(f"Changed {change.coordinate}: {change.before} -> {change.after}")
    if entry.movers:
        output.say()
        columns = ("Model", "Before", "After", "Change", "Tier")
        rows = [(move.model, *movement(move)) for move in entry.movers]
        output.print_table(columns, rows, numeric=columns[1:])
    if still := len(entry.moved) - len(entry.movers):
        output.say(f"Same score and tier: {counted(still, 'model')}.")
    output.say()
