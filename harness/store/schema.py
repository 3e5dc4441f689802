"""The experiment file's format: its numbered migrations, and what they add up to."""

from sqlite_utils import Database

from harness.store import judging_tables, run_tables
from harness.store.database import FileFormat, forbid_changes

TABLES = run_tables.TABLES | judging_tables.TABLES
VIEWS = run_tables.VIEWS | judging_tables.VIEWS


def columns_of(table: str) -> list[str]:
    """A table's columns besides `id`."""
    return [definition.split()[0] for definition in TABLES[table].split(",")]


def _create_format_1(db: Database) -> None:
    for name, columns in TABLES.items():
        db.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns.strip()}) STRICT")
    for index in run_tables.INDEXES + judging_tables.INDEXES:
        db.execute(index)
    for name, select in VIEWS.items():
        db.execute(f"CREATE VIEW {name} AS {select.strip()}")
    forbid_changes(db, TABLES)


EXPERIMENT_FORMAT = FileFormat("experiment", 0x41425831, [_create_format_1])
