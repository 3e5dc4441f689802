"""The report of `bench audit`."""

from collections.abc import Mapping
from typing import Any

from tools.cli import output

_COLUMNS = ("Traces", "Failed", "Rate", "95% interval", "No verdict")


def print_audit(report: Mapping[str, Any]) -> None:
    rows = [_row(kind.replace("_", " "), found) for kind, found in report["caught"].items()]
    rows.append(_row("none (false alarms)", report["false_alarms"]))
    title = f"Audit of {report['judge']} on the {report['app']} shop"
    output.print_table(("Planted fault", *_COLUMNS), rows, title, numeric=_COLUMNS)
    output.say("\nA good judge fails every trace with a fault, and none without.")
    if report["first_unusable"]:
        output.say(f"Rates leave out traces with no verdict. The first: {report['first_unusable']}")
    if report["spend_usd"] != 0:
        output.say(f"Spend: {output.dollars(report['spend_usd'])}.")
    output.say("Add --json to read the replies that it got wrong.")


def _row(label: str, found: Mapping[str, Any]) -> tuple[object, ...]:
    rate = found["rate"]
    shown = (
        (f"{rate['mean']:.1%}", f"{rate['low']:.1%} to {rate['high']:.1%}")
        if rate
        else (None, None)
    )
    return label, found["n"], found["failed"], *shown, found["unusable"]
