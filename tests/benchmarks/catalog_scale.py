"""Generation and search on a large catalog: python -m tests.benchmarks.catalog_scale --help."""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from generation.starter.shop import starter_products
from harness.agent_tools.calls import call_tool
from harness.search.shop import open_shop
from harness.text import words
from harness.workspace import Workspace
from tests.benchmarks.taking_turns import Contender, run_in_turns

SEARCHES = 1_000
CODE = Path(__file__).resolve().parents[2]
BENCH = [sys.executable, "-c", "from tools.cli.app import entry_point; entry_point()"]


def write_catalog(path, seeds, records):
    """Copies of the seed products, each with an id, a price and a made-up model name of its own."""
    draws = random.Random(1)
    syllables = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]
    with path.open("w") as file:
        for number, seed in enumerate(islice(cycle(seeds), records)):
            model = "".join(draws.choices(syllables, k=3)).title()
            record = {key: value for key, value in seed.items() if key != "objectID"} | {
                "id": str(number),
                "name": f"{seed['name']} {model} {draws.choice('ACKX')}{draws.randrange(9999)}",
                "price": round(seed["price"] * draws.uniform(0.8, 1.2), 2),
            }
            file.write(json.dumps(record) + "\n")


def searches(products):
    """Distinct, so that none is answered from the cache. Some have a typo, some a filter."""
    draws = random.Random(2)
    made = {}
    while len(made) < SEARCHES:
        product = draws.choice(products)
        named = words(product.name)
        query = [*draws.sample(named, draws.randint(1, 2)), words(product.categories[-1])[-1]]
        if draws.random() < 0.2:
            query[-1] = query[-1][:2] + query[-1][3:]
        arguments = {"query": " ".join(query)}
        if draws.random() < 0.3:
            arguments["brand"] = product.brand
        if draws.random() < 0.3:
            arguments["price_max"] = round(product.price * 1.2)
        made[json.dumps(arguments)] = None
    return list(made)


def generation(code, root, catalog, per_metric, turn_seconds):
    """`bench init` and `bench generate` in a fresh workspace, with the package in `code`."""
    root.mkdir(parents=True)
    commands = [
        [*BENCH, "init", "--catalog", catalog, "--json"],
        [*BENCH, "generate", "shop", "--name", "big", "--per-metric", str(per_metric), "--json"],
    ]
    return Contender(commands, root, os.environ | {"PYTHONPATH": str(code)}, turn_seconds)


def report(label, measured):
    cases, (init, generate) = json.loads(measured.output.read_bytes())["cases"], measured.seconds
    print(
        f"{label}: {cases:,} cases in {init + generate:.0f} s ({init:.0f} s for init), with "
        f"{measured.cpu_seconds:.0f} s of CPU and a peak of {measured.peak_mb:,.0f} MB"
    )


def measure_search(workspace):
    cpu = time.process_time()
    with open_shop(workspace, "shop") as shop:
        print(f"open {shop.inventory.count:,} records: {(time.process_time() - cpu) * 1000:.0f} ms")
        times, totals = [], []
        for arguments in searches(list(islice(shop.backend.products(), 10_000))):
            cpu = time.process_time()
            totals.append(call_tool(shop, "search_index", arguments).total)
            times.append((time.process_time() - cpu) * 1000)
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(
        f"search, with facets and ten records: median {median:.2f} ms of CPU (target: under 2), "
        f"p95 {p95:.2f}; the median search has {statistics.median(totals):,.0f} matches"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=400_000)
    parser.add_argument(
        "--seed-catalog", type=Path, help="A JSON array. Default: the starter shop."
    )
    parser.add_argument("--keep", type=Path, help="Work in this folder, and leave it.")
    parser.add_argument("--released", type=Path, help="A checkout of 0.1.0, to measure beside it.")
    options = parser.parse_args()
    seeds = (
        json.loads(options.seed_catalog.read_bytes())
        if options.seed_catalog
        else starter_products()
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        write_catalog(catalog := folder / "products.jsonl", seeds, options.records)
        # 1,500 cases each: this version has five metrics, and 0.1.0 has three.
        # This one's turns are half as long, so that both end at about the same time.
        ours = generation(CODE, folder / "ours", catalog, 300, 0.5)
        theirs = options.released and generation(
            options.released.resolve(), folder / "released", catalog, 500, 1
        )
        run_in_turns([ours, theirs] if theirs else [ours])
        report("this version", ours)
        if theirs:
            report("0.1.0", theirs)
            print(
                f"ratio of time: {sum(ours.seconds) / sum(theirs.seconds):.3f} (target: under 0.5, "
                f"in under 600 MB); of CPU time: {ours.cpu_seconds / theirs.cpu_seconds:.2f}"
            )
        measure_search(Workspace(folder / "ours"))


if __name__ == "__main__":
    main()
