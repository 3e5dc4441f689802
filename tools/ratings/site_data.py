"""What the site's Reported section shows.

    {"release": 2, "published": "2026-01-31", "digest", "format_version",
     "lists": [{"basis", "category", "effort", "title",
                "models": [{"model", "value", "rank", "coverage", "status", "label", "inputs",
                            "estimate" (only when label is "Estimated")}],
                "price_against_rating": [{"model", "rating", "price", "frontier"}],
                "correlation": {"rho", "low", "high", "n",
                                "pairs": [{"model", "measured_as", "rating", "score"}]},
                "warnings": [...]}],
     "facts": {"price" | "speed" | "context": [{"model", "value", "observed", "source_url",
                                                "percentile", "class" (speed only)}]},
     "units": {"price": ...},
     "opinions": [{"model", "author", "reason", "filed", "expires", "release", "basis",
                   "category", "effort", "lead_shrunk"}]}

An input is a result, {"benchmark", "value", "source_kind", "source_url", "observed", "unaudited",
"weight", "score", "contribution"}, or on an overall list {"category", "weight", "score",
"coverage", "contribution"}. An unrated row has no contributions. Opinions stay out of downloads.
"""

from collections.abc import Mapping
from typing import Any

from harness.workspace import Workspace
from metrics.stats.correlation import spearman
from tools.ratings.ledger import read_ledger
from tools.ratings.lookups import facts, names_in, show
from tools.ratings.opinions import live_opinions
from tools.ratings.releases import lists_of
from tools.ratings.rows import ESTIMATED, Row


def reported_section(workspace: Workspace, measured: Mapping[str, float]) -> dict[str, Any] | None:
    """None until a release exists. `measured` is each board model's overall score."""
    if not workspace.ledger_path.is_file():
        return None
    with read_ledger(workspace) as ledger:
        if not ledger.release_numbers():
            return None
        release, opinions = ledger.release(), live_opinions(ledger)
    names = names_in(release)
    measured_as = {names[name]: name for name in sorted(measured, reverse=True) if name in names}
    lists = [
        show(release, key)
        | {"title": key.title, "correlation": _correlation(rows, measured_as, measured)}
        for key, rows in lists_of(release).items()
        if key.basis == "frontier" or any(row["value"] is not None for row in rows)
    ]
    return facts(release) | {"lists": lists, "opinions": opinions}


def _correlation(
    rows: list[Row], measured_as: Mapping[str, str], measured: Mapping[str, float]
) -> dict[str, Any]:
    pairs = [
        {
            "model": row["model"],
            "measured_as": name,
            "rating": row["value"],
            "score": measured[name],
        }
        for row in rows
        if (name := measured_as.get(row["model"]))
        and row["value"] is not None
        and row["label"] != ESTIMATED
    ]
    return spearman([(pair["rating"], pair["score"]) for pair in pairs]) | {"pairs": pairs}
