"""The checked-in starter dataset, and outside catalogs where they are at hand."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.generation import assert_sound, cases_in

REPOSITORY = Path(__file__).parents[2]


def test_the_starter_dataset_is_what_the_generator_gives(workspace, bench):
    """After a deliberate change, generate a dataset of the next version in the repository."""
    for folder in ("config", "catalogs"):
        shutil.copytree(REPOSITORY / folder, workspace.root / folder)
    bench("generate", "starter", "--name", "starter_v1", "--per-metric", 500)
    made, kept = (root / "datasets" for root in (workspace.root, REPOSITORY))
    assert (made / "starter_v1.jsonl").read_bytes() == (kept / "starter_v1.jsonl").read_bytes()
    metas = [json.loads((folder / "starter_v1.meta.json").read_bytes()) for folder in (made, kept)]
    for meta in metas:
        del meta["snapshot"]["snapshot_at"], meta["snapshot"]["updated_at"]
    assert metas[0] == metas[1]


@pytest.mark.parametrize(
    ("catalog", "is_enough"),
    [
        ("electronics-catalog/products.json", True),
        ("shopify-export/snowdevil.csv", True),
        ("woocommerce-export/sample_products.csv", False),
    ],
)
def test_a_real_catalog_needs_no_edit(workspace, bench, shared_data, catalog, is_enough):
    bench("init", "--catalog", shared_data / catalog)
    report = bench("generate", "shop", "--name", "d", "--per-metric", 40, "--json").json
    assert (not report["shortfalls"]) == is_enough
    assert_sound(workspace, recount_every=15)
    for case in cases_in(workspace):
        assert "Cell Phones" not in (case["expected"].get("should_contain_categories") or ())
