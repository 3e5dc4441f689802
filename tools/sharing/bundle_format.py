"""What a bundle holds: a zip of a manifest, and one JSON Lines file per table."""

from typing import Literal

from pydantic import Field

from harness.store.schema import TABLES
from harness.validation import Strict

BUNDLE_FORMAT = 1
MANIFEST = "manifest.json"
# The figures that the exporter saw, which `bench verify` recomputes.
SUMMARY = "summary.json"
PUBLISHED = "published.json"
# Summaries are derived, and batch jobs belong to the exporter's account.
BUNDLED_TABLES = tuple(table for table in TABLES if table not in ("summaries", "batches"))

MAX_UNPACKED_BYTES = 20 * 1024**3
MAX_ROW_BYTES = 64 * 1024**2
# Real bundles pack about 10 to 1, and repetitive ones about 50 to 1.
MAX_COMPRESSION = 300
MAX_ROW_ID = 2**53


class Member(Strict):
    sha256: str
    bytes: int = Field(ge=0)


class Manifest(Strict):
    format: Literal["aislebench-bundle"] = "aislebench-bundle"
    format_version: int = BUNDLE_FORMAT
    # The version of aislebench, whose arithmetic gave the figures.
    written_by: str
    experiment: str
    # The one model that the bundle covers, or None for all.
    model: str | None = None
    traces: bool
    last_row: int = Field(ge=0, le=MAX_ROW_ID)
    files: dict[str, Member]


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"
