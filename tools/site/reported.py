"""The Reported section: one page for each list of ratings from other people's results."""

from typing import Any

from tools.site.charts import Point
from tools.site.wording import slug

Json = dict[str, Any]

# Every path of the section starts with this, and no measured page's does.
PREFIX = "reported"

BASES = {
    "frontier": "A percentile rank, from 0 to 100, over a fixed core set of benchmarks.",
    "reported": "Results scaled between each benchmark’s fixed bounds, from 1000 to 2000.",
    "pool": "A place among the other models on this list, from 1000 to 2000.",
}


def pages(section: Json | None) -> dict[str, Json]:
    lists = section["lists"] if section else []
    return {
        f"{PREFIX}-{slug(rated['title'])}.html" if index else f"{PREFIX}.html": rated
        for index, rated in enumerate(lists)
    }


def rating(value: float, basis: str) -> str:
    return f"{value:.{1 if basis == 'frontier' else 0}f}"


def points(rated: Json) -> list[Point]:
    """A rating has no interval, so its ends are the rating itself."""
    return [
        Point(entry["model"], entry["price"], value, value, value, entry["frontier"])
        for entry in rated["price_against_rating"]
        for value in [entry["rating"]]
    ]


def is_web_link(address: str | None) -> bool:
    return address is not None and address.lower().startswith(("http://", "https://"))
