"""What only a large catalog sets off, here set off on a small one, gives the same results."""

import gzip
import json
from collections import Counter
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation import draws
from generation.authors import selection
from generation.catalog import letters, matcher
from generation.catalog.packed import Spool
from generation.draft import ShopperRequest
from generation.draws import Draws, Lottery
from harness import batches, workers
from harness.catalog.inventory import Stocktake
from harness.product import Product, lines_of, product_in
from harness.search import embedded
from harness.snapshot import content_hash
from harness.text import stems
from harness.workspace import Workspace
from metrics.matching import has_keyword
from tests.support.generation import SMALL_SHOP, assert_sound, context_of, set_up


def generated(bench, root):
    root.mkdir()
    set_up(workspace := Workspace(root), generate={"volatile_fields": ["in_stock"]})
    bench("generate", "shop", "--name", "d", "--per-metric", 8, root=root)
    (snapshot,) = root.glob("results/snapshots/*")
    (inventory,) = root.glob("results/indexes/*/inventory.json")
    meta = json.loads(workspace.path("datasets/d.meta.json").read_text())
    del meta["snapshot"]["snapshot_at"]
    lines = gzip.decompress(snapshot.read_bytes())
    return workspace.dataset_path("d").read_text(), meta, lines, inventory.read_text()


def test_workers_and_small_batches_give_the_same_dataset(bench, tmp_path, monkeypatch):
    expected = _, meta, lines, inventory = generated(bench, tmp_path / "plain")
    products, stock = list(map(product_in, lines.splitlines())), Stocktake()
    assert len(products) == len(SMALL_SHOP)
    assert meta["snapshot"]["content_hash"] == content_hash(products, ["in_stock"])
    assert meta["snapshot"]["content_hash"] != content_hash(products, [])
    for product in products:
        stock.add(product)
    assert json.loads(inventory)["vocabulary"] == stock.finish().vocabulary

    monkeypatch.setattr(workers, "MOST_BYTES_IN_PROCESS", 0)
    monkeypatch.setattr(batches, "BATCH_SIZE", 7)
    monkeypatch.setattr(embedded, "_BLOCK_BYTES", 3_000)
    monkeypatch.setattr(letters, "_SCANNED_BYTES", 1_000)
    monkeypatch.setattr(matcher, "_ROWS_IN_A_SHARE", 5)
    assert generated(bench, tmp_path / "shared") == expected
    assert_sound(Workspace(tmp_path / "shared"))


def test_a_failed_generation_keeps_no_snapshot(workspace, bench):
    set_up(workspace, [{"name": "7"}])
    failed = bench("generate", "shop", "--name", "d", "--metrics", "selection", code=2)
    assert "No case could be made" in failed.err
    assert list(workspace.results_dir.glob("snapshots/*")) == []


def test_a_field_that_no_record_has_reads_no_record(tmp_path, monkeypatch):
    with context_of(tmp_path, SMALL_SHOP) as context:
        monkeypatch.delattr(Spool, "read")
        assert context.catalog.column("cups").values == [None]


@pytest.mark.parametrize("keywords", [["laptop"], ["laptop case"], ["kettle", "steel"], ["&"]])
def test_categories_settle_keywords_as_the_records_would(tmp_path, keywords):
    with context_of(tmp_path, SMALL_SHOP) as context:
        catalog = context.catalog
        rows = catalog.everything[::2]
        expected = [
            row
            for row in rows.tolist()
            if all(has_keyword(catalog.product(row), keyword) for keyword in keywords)
        ]
        assert catalog.having(rows, keywords).tolist() == expected
        for most in (1, len(expected) - 1, len(expected) + 1) if expected else ():
            some = catalog.having(rows, keywords, most).tolist()
            assert len(some) == min(most, len(expected))
            assert set(some) <= set(expected)


@given(st.text("aZ9 -'’.éÉßİǅ™ﬁ\u0301\u00a0–·한ｱﾞЙ", max_size=12))
def test_a_records_letters_hold_each_of_its_stems(name):
    held, rows = letters.letters_of(Product("1", name)), np.zeros(1, dtype=np.int32)
    for stem in stems(name):
        assert len(letters.rows_holding(rows, stem, lambda _: held)), stem


def test_a_long_list_of_a_large_type_starts_from_a_brand(tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "_TOO_MANY_TO_NARROW", 0)
    with context_of(tmp_path, SMALL_SHOP) as context:
        drafts = (selection.draft_selection(context, Draws(seed), "every") for seed in range(200))
        requests = [draft.request for draft in drafts if draft]
        assert requests
        for request in requests:
            whole = context.find(ShopperRequest(request.product_type))
            assert request.brand
            assert len(context.find(request).matches) < len(whole.matches)


def test_a_large_lottery_is_even_and_steady(monkeypatch):
    monkeypatch.setattr(draws, "_MOST_TICKETS", 400)

    def winners(count):
        lottery = Lottery(range(count), map(str, range(count)))
        assert len(lottery) == count
        return [Draws(seed).draw(lottery) for seed in range(2_000)]

    before, after = winners(4_000), winners(4_040)
    assert all(400 < count < 600 for count in Counter(each // 1_000 for each in before).values())
    assert sum(map(int.__ne__, before, after)) < 100


@pytest.mark.parametrize("price", [5, 5.0, np.float64(5.5), None])
def test_a_back_ends_product_is_read_back_with_the_same_digest(price):
    attributes = MappingProxyType({"z": [1, 1.0, True, 1e22], "a": {"é": "\u2028\n"}})
    product = Product("1", np.str_("Mug"), "", None, (("A", "B"),), price, attributes)
    (line,) = lines_of([product]).splitlines()
    assert (product_in(line), product_in(line).digest) == (product, product.digest)
    assert list(product_in(line).attributes) == ["z", "a"]
