"""The matcher's short cuts give the verdicts that testing every record would."""

import random

import pytest

from generation.catalog.matcher import Matcher
from generation.catalog.records import LoadedRecords
from metrics.conditions import Brand, Choice, Flag, Named, Number, OfType, Price, Words, meets
from tests.support.generation import context_of

KETTLES = {"noun": "kettle", "categories": ("Kettles",)}
TYPES = [
    OfType(noun="kettle"),
    OfType(**KETTLES),
    OfType(**KETTLES, called=("kettle", "boiler"), unsure_ids=("p1", "p2", "p3", "gone")),
    OfType(noun="steel kettle", categories=("Kettles",), called=("kettle",), marks=("steel",)),
    OfType(noun="kettle filter", categories=("Filters",)),
]
WISHES = [
    Price(min=20, max=40),
    Brand(value="Norvik", negated=True),
    Number(field="rating", min=4),
    Number(field="wattage", max=2000),
    Words(value="cordless"),
    Named(value="Alder"),
    Choice(field="size", value="M"),
    Choice(field="tags", value="gift"),
    *(Flag(field="keep_warm", value=value) for value in (True, False)),
    *(Choice(field="color", value="red", negated=negated) for negated in (True, False)),
]


def records():
    pick = random.Random(1).choice
    for number in range(240):
        title = pick(["Alder", "Keep Warm", "Steel", "Cordless", "1800W", "Wi-Fi", "2400W"])
        thing = pick(["Kettle", "Kettles", "Boiler", "Kettle Filter", "Kettle Plus", "Jug"])
        yield {
            "id": f"p{number}",
            "name": f"{title} {thing}{pick(['', ' - Red', ' - Blue', ' - Red/Blue', ', Kettle'])}",
            "description": pick(["Boils water.", "Also in red.", "A steel gift.", "Cordless."]),
            "brand": pick(["Norvik", "Norvik Home", "Tello", None]),
            "category": pick(["Kitchen > Kettles", "Kitchen > Filters", "Kitchen", None]),
            "price": pick([15, 30, 45, None]),
            "highest_variant_price": pick([None, None, 50]),
            "rating": pick([0, 1, 4.5, True, "good", None]),
            "wattage": pick([1800, 3000, None, None]),
            "keep_warm": pick([True, False, 1, None]),
            "color": pick(["Red", "Blue", ["Red", "Blue"], None, None]),
            "size": pick(["M", "L", "Medium", None]),
            "tags": pick([["gift"], ["new"], None]),
        }


@pytest.mark.parametrize("in_memory", [False, True])
def test_it_agrees_with_the_conditions_own_tests(tmp_path, monkeypatch, in_memory):
    monkeypatch.setattr("generation.catalog.matcher._ROWS_IN_A_SHARE", 50)
    with context_of(tmp_path, list(records())) as context:
        shop, products = context.shop.profile, list(context.shop.backend.products())
        matcher = Matcher(LoadedRecords(products, shop)) if in_memory else context.matcher
        for conditions in (
            (kind, *wish) for kind in TYPES for wish in ((), *([each] for each in WISHES))
        ):
            verdicts = [meets(product, conditions, shop) for product in products]
            matches, unsure = (
                [row for row, verdict in enumerate(verdicts) if verdict is wanted]
                for wanted in (True, None)
            )
            if len(conditions) == 1:
                assert matcher.are_more_unsure_than(len(unsure) - 1, conditions[0])
                assert not matcher.are_more_unsure_than(len(unsure), conditions[0])
            found = matcher.find(conditions)
            assert (found.matches.tolist(), found.unsure.tolist()) == (matches, unsure), conditions
            count = len(found.possible)
            assert not matcher.are_more_than(count, conditions)
            assert not count or matcher.are_more_than(count - 1, conditions)
