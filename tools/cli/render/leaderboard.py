"""A summary as tables that fit 80 columns."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

from tools.cli.output import dollars, print_table, say

Row = Mapping[str, Any]
WIDTH = 80


def print_leaderboard(summary: Row) -> None:
    """The headline table, and what a reader must know before quoting it."""
    rows = summary["models"]
    columns = ["Tier", "Model", "Score (95%)", "Pass %", "Rank", "Cases", "$/1,000"]
    title = f"{summary['experiment']}: scores out of 100"
    title += f" on {summary['dataset']}" if summary["dataset"] else ""
    print_table(columns, map(_headline, rows), title, numeric=columns[2:])
    say()
    for note in _notes(summary):
        paragraph(note)


def paragraph(text: str) -> None:
    say(fill(text, WIDTH, break_long_words=False, break_on_hyphens=False))


def points(share: float) -> str:
    return f"{share * 100:.1f}"


def with_interval(figure: Row | None, decimals: int = 1) -> str | None:
    if figure is None:
        return None
    mean, low, high = (f"{figure[key] * 100:.{decimals}f}" for key in ("mean", "low", "high"))
    return f"{mean} ({low}-{high})"


def _headline(row: Row) -> Sequence[object]:
    best, worst = row["rank_range"] or (None, None)
    return [
        row["tier"],
        row["model"],
        with_interval(row["overall"]),
        with_interval(row["pass_rate"], 0),
        best if best == worst else f"{best}-{worst}",
        f"{row['n']:,}{'*' if row['underpowered'] else ' '}",
        row["cost_usd"] and dollars(row["cost_usd"]["mean"] * 1000),
    ]


def _notes(summary: Row) -> list[str]:
    rows = summary["models"]
    judges = ", ".join(summary["judges"]) or "an unnamed judge"
    checked = "calibrated against people's labels" if summary["calibration"] else "uncalibrated"
    notes = [f"Judged by {judges}, {checked}. Metrics version {summary['metrics_version']}."]
    if len(rows) > 1:
        notes.append(f"No model in a tier is clearly behind its leader ({summary['tiers']} rule).")
    if any(row["baseline"] for row in rows):
        notes.append("A baseline/ row is a plain program with no LLM: the floor to beat.")
    if any(row["underpowered"] for row in rows):
        notes.append("* Underpowered: under 100 cases, or an interval wider than 10 points.")
    if summary["power"]:
        notes.append(_power(summary["power"], summary["tiers"]))
    return notes


def _power(power: Row, tiers: str) -> str:
    gap, tier_gap = points(power["smallest_difference"]), points(power["smallest_tier_gap"])
    text = f"Smallest gap that this run would detect: {gap} points"
    if tiers == "simultaneous" and tier_gap != gap:
        text += f" for one chosen pair, {tier_gap} for a tier"
    needs = [
        f"{need['cases']:,} for {need['difference'] * 100:g}" for need in power["cases_needed"]
    ]
    return f"{text}. Cases needed for fewer points: {'; '.join(needs)}." if needs else f"{text}."
