import pytest

from harness.text import fold, singular, stems, terms, words


def test_folding_drops_accents_but_keeps_other_scripts_letters():
    assert fold("Crème Straße Łódź Điện Grip™ ＴＶ") == "creme strasse lodz dien grip tv"
    assert fold("バッグ 주전자 केतली") == "バッグ 주전자 केतली"


@pytest.mark.parametrize("accent", ["", " é"])
def test_words(accent):
    expected = ("mens", "t", "shirt", "1.7l", "v2.0.1", "end", "a", "b")
    assert words("Men's T-Shirt, 1.7L v2.0.1 end. a_b" + accent)[:8] == expected


@pytest.mark.parametrize(
    "pair",
    [
        *("kettles kettle", "batteries battery", "hoodies hoodie", "watches watch", "cases case"),
        *("glasses glass", "boxes box", "knives knife", "lenses lens", "skis ski", "tvs tv"),
        *("shoes shoe", "styluses stylus", "cpus cpu", "mice mouse", "6s 6s", "gps gps"),
    ],
)
def test_a_plural_and_its_singular_meet(pair):
    plural, one = pair.split()
    assert singular(plural) == singular(one) == one


def test_stems_and_terms():
    assert stems("Noise-Cancelling CAFÉS") == stems("noise cancelling cafe")
    assert stems("USB电水壶") == ("usb", "电水", "水壶")
    assert terms("Wi-Fi 64GB") == {"wi", "fi", "wifi", "64gb", "64", "gb"}
