"""Experiments with real traces of scripted agents, judged by `rules`, for boards to be built on."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

from harness.completion import Cell, Completion, ErrorClass, new_uid
from harness.dataset import Case
from harness.product import Product, ShopProfile
from harness.progress import Progress
from harness.store.completions import add_completion
from harness.store.experiment import write_experiment
from harness.trace import DISPLAY_TOOL, SEARCH_TOOL, ToolCall, Trace
from harness.usage import Usage
from judge.stage import JudgeOptions, judge_experiment

MARKUP = '</script><img src="x" onerror="window.ran=1"><script>window.ran=1</script>'
ARABIC = "أريد غلاية كهربائية من Norvik بأقل من 40 دولارًا"
BRAND = "Norvik"
SHOP = ShopProfile(brands=frozenset({BRAND}), categories=frozenset({"Kettles", "Toasters"}))


def set_floor(workspace, rows):
    workspace.config_dir.mkdir(exist_ok=True)
    (workspace.config_dir / "golden.yaml").write_text(f"min_public_models: {rows}\n")


def site_files(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def tamper(path, table, statement):
    """What someone with the file could do, the append-only triggers notwithstanding."""
    with closing(sqlite3.connect(path)) as db, db:
        for verb in ("update", "delete"):
            db.execute(f"DROP TRIGGER IF EXISTS {table}_no_{verb}")
        assert db.execute(statement).rowcount


def kettle_case(number):
    """The first case is written in markup, and the second from right to left."""
    query = {0: MARKUP, 1: ARABIC}.get(number, f"a {BRAND} kettle for $40 at most, series {number}")
    expected = {"should_contain_categories": ["Kettles"], "price_range": {"max": 40}}
    return Case(
        name=f"shop-rel-{number:04}",
        query=query,
        task_type="relevance",
        expected=expected | {"match_count": 3},
        difficulty=("easy", "medium", "hard")[number % 3],
        group=f"{BRAND}/{number // 2}",
    )


def shelf(number, size):
    """Three kettles that fit, one that is too dear, and toasters."""
    return tuple(
        Product(
            id=f"{number}-{place}",
            name=MARKUP if (number, place) == (0, 0) else f"{BRAND} {kind[:-1]} {number}-{place}",
            description=f"One of the {kind.lower()} in series {number}, in brushed steel. " * 4,
            brand=BRAND,
            category_paths=(("Kitchen", kind),),
            price=59.0 if place == 3 else 30.0 + place,
            attributes={"color": "steel", "wattage": 1800},
        )
        for place in range(size)
        for kind in ["Kettles" if place < 4 else "Toasters"]
    )


def scripted_trace(case, products, sound):
    """A sound agent narrows its search and shows what fits. The other shows all that it found."""
    shown = products[:4] if sound else products
    search = {"query": "kettle", "price_max": 60} | ({"category": "Kettles"} if sound else {})
    picks = [{"id": hit.id, "why": ""} for hit in (shown[:3] if sound else shown[2:5])]
    calls = (
        ToolCall(SEARCH_TOOL, search, hits=shown, total=len(shown)),
        ToolCall(DISPLAY_TOOL, {"products": picks, "message": case.query}, turn=2),
    )
    return Trace(tool_calls=calls)


def traced_experiment(workspace, name, skills, cases=100, hits=5):
    """`skills` maps a model to how often it is sound. Each loops on the last case, and scores 0."""
    rng = random.Random(0)
    dataset = [kettle_case(number) for number in range(cases)]
    shelves = [shelf(number, hits) for number in range(cases)]
    with write_experiment(workspace.experiment_path(name)) as experiment, experiment.transaction():
        experiment.save_setting("dataset", {"name": "kettles_v1", "digest": "ab" * 8})
        experiment.save_setting("agent", {"version": "a1a1a1a1", "max_turns": 8})
        experiment.save_setting("shop", SHOP.to_json())
        experiment.add_cases(dataset)
        for model, skill in skills.items():
            experiment.save_model(model, {"endpoint": "models.example"})
            for case, products in zip(dataset, shelves, strict=True):
                completion = Completion(
                    new_uid(),
                    Cell(model, case.name),
                    ErrorClass.TOOL_LOOP if case is dataset[-1] else None,
                    usage=Usage(input_tokens=2000, output_tokens=200),
                    cost_usd=round(0.004 * skill**4, 6),
                    ttlt_ms=rng.uniform(900, 2500),
                )
                trace = scripted_trace(case, products, rng.random() < skill)
                add_completion(experiment, completion, trace)
    judge_experiment(workspace, JudgeOptions(name), Progress())
    return workspace.experiment_path(name)
