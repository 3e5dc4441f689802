import sqlite3
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from generation.starter.shop import starter_products
from harness.errors import BenchError
from harness.search.registry import ENTRY_POINT_GROUP
from tests.support.catalogs import open_app, open_records

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "sqlite_search"
PROJECT = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
TARGET = PROJECT["entry-points"][ENTRY_POINT_GROUP]["sqlite"]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves on the import path what installing a package with this entry point would."""

    def installed(target, package="mine"):
        info = tmp_path / package / f"{package}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[{ENTRY_POINT_GROUP}]\nsqlite = {target}\n")
        monkeypatch.syspath_prepend(info.parent)
        monkeypatch.syspath_prepend(EXAMPLE)

    return installed


def test_the_example_back_end_serves_every_stage(install, bench, workspace):
    install(TARGET)
    rows = [
        (number, item["name"], item["brand"], item["category"].split(" > ")[-1], item["price"])
        for number, item in enumerate(starter_products()[:200])
    ]
    init = ["init", "--search=kind=sqlite", "--search=database=shop.db", "--search=table=stock"]
    with closing(sqlite3.connect(workspace.root / "shop.db")) as database, database:
        database.execute("CREATE TABLE stock (id, name, brand, category, price)")
        assert "the index is empty" in bench(*init, code=2).err
        bare = (999, "Gift Card", None, None, 25)
        database.executemany("INSERT INTO stock VALUES (?, ?, ?, ?, ?)", [*rows, bare])
    fields = bench(*init, "--json").json["fields"]
    assert fields["name"] == {"columns": ["name"], "example": rows[0][1]}
    assert fields["description"] == {"columns": [], "example": None}
    bench("generate", "shop", "--name", "d", "--per-metric", "4")
    bench("run", "e", "--dataset", "d", "--models", "baseline/filters")
    bench("judge", "e")
    [row] = bench("aggregate", "e", "--json").json["models"]
    assert row["metrics"]["relevance"]["n"] == 4 and row["metrics"]["relevance"]["mean"] > 0


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ({"kind": "sqlite"}, "apps.shop.search: database: Field required"),
        ({"kind": "sqlite", "database": "a", "tabel": "b"}, "Did you mean 'table'"),
        ({"kind": "sqlite", "database": "a", "index": "b"}, "unknown key 'index'"),
        ({"kind": "sqlit", "database": "a"}, "Did you mean 'sqlite'"),
        ({"path": "a", "database": "a"}, "unknown key 'database'"),
    ],
)
def test_a_back_end_has_its_own_keys(install, tmp_path, search, message):
    install(TARGET)
    with pytest.raises(BenchError, match=message), open_app(tmp_path, search=search):
        pass


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        (["no_such_module:Search"], "no_such_module:Search failed to load"),
        (["builtins:dict"], "builtins:dict is not a SearchBackend"),
        ([TARGET, "builtins:dict"], "both .* provide the kind 'sqlite'"),
    ],
)
def test_a_broken_entry_point_is_named(install, tmp_path, targets, message):
    for number, target in enumerate(targets):
        install(target, f"package{number}")
    with pytest.raises(BenchError, match=message), open_app(tmp_path, search={"kind": "sqlite"}):
        pass


def test_a_back_end_that_no_app_names_is_not_imported(install, tmp_path, monkeypatch):
    install(TARGET)
    monkeypatch.delitem(sys.modules, "sqlite_search", raising=False)
    with open_records(tmp_path, [{"name": "Mug"}]) as shop:
        assert shop.inventory.count == 1 and "sqlite_search" not in sys.modules
