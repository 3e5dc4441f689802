import hashlib
import os
from pathlib import Path

import pytest

from generation.starter.shop import starter_products, write_starter_catalog

# Datasets are anchored to these exact records, so a change here must be deliberate.
CATALOG_SHA256 = "f1b0e01f1384cd1238b7831e9331aae0315c241b6686d6450e83b41c6b28527a"
PRODUCTS = starter_products()


def names_in(leaf: str) -> list[str]:
    return [str(p["name"]) for p in PRODUCTS if str(p["category"]).endswith(f" > {leaf}")]


def test_counts() -> None:
    categories = {str(p["category"]) for p in PRODUCTS}
    assert 2800 <= len(PRODUCTS) <= 3200
    assert 60 <= len(categories) <= 70
    assert {category.count(" > ") for category in categories} == {1, 2}
    assert len({p["brand"] for p in PRODUCTS}) == 35


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("key", ["id", "name"])
def test_unique(seed: int, key: str) -> None:
    products = starter_products(seed)
    assert len({p[key] for p in products}) == len(products)


def test_records_are_flat_and_agree_with_their_text() -> None:
    for p in PRODUCTS:
        assert list(p)[:6] == ["id", "name", "description", "brand", "category", "price"]
        assert all(isinstance(value, str | int | float) for value in p.values())
        assert str(p["name"]).startswith(str(p["brand"]))
        for key in ("color", "material", "capacity_liters", "wattage"):
            assert str(p.get(key, "")).lower() in str(p["description"]).lower()


def test_content_is_pinned(tmp_path: Path) -> None:
    path = tmp_path / "new" / "catalog.jsonl"
    write_starter_catalog(path)
    assert hashlib.sha256(path.read_bytes()).hexdigest() == CATALOG_SHA256
    assert starter_products(2) != PRODUCTS


def test_only_a_stale_file_is_rewritten(tmp_path: Path) -> None:
    path = tmp_path / "catalog.jsonl"
    path.write_text("stale")
    write_starter_catalog(path)
    assert len(path.read_text().splitlines()) == len(PRODUCTS)
    os.utime(path, (1000, 1000))
    write_starter_catalog(path)
    assert path.stat().st_mtime == 1000


@pytest.mark.parametrize(
    ("word", "leaf", "other_leaf"),
    [
        ("Kettle", "Kettles", "Descalers"),
        ("Laptop", "Laptops", "Laptop Cases"),
        ("Fan", "Fans", "Heaters"),
        ("Table", "Coffee Tables", "Table Lamps"),
    ],
)
def test_a_word_reaches_beyond_its_category(word: str, leaf: str, other_leaf: str) -> None:
    assert any(word in name for name in names_in(leaf))
    assert any(word in name for name in names_in(other_leaf))


def test_some_names_lack_the_category_word() -> None:
    assert any("Kettle" not in name for name in names_in("Kettles"))


def test_a_line_comes_at_several_prices() -> None:
    line = names_in("Televisions")[0].split()[:2]
    siblings = [name for name in names_in("Televisions") if name.split()[:2] == line]
    assert len({p["price"] for p in PRODUCTS if p["name"] in siblings}) > 1
