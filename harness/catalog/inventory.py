"""What one pass over a catalog finds, for those who can't afford another."""

from dataclasses import dataclass, field

from harness.product import PATH_SEPARATOR, Product
from harness.text import words

_WORDING_LIMIT = 200_000


@dataclass
class Inventory:
    count: int = 0
    priced: int = 0
    # Each value with its number of products, in the order first seen.
    brands: dict[str, int] = field(default_factory=dict)
    categories: dict[str, int] = field(default_factory=dict)
    attributes: dict[str, int] = field(default_factory=dict)
    # The attributes that a search can filter on.
    filterable: list[str] = field(default_factory=list)
    # Each distinct full path, as "A > B > C".
    category_paths: list[str] = field(default_factory=list)
    vocabulary: list[str] = field(default_factory=list)
    # How the records were understood: the format, and the columns behind each field.
    format: str = ""
    columns: dict[str, list[str]] = field(default_factory=dict)
    # The currency marks that prices were written with.
    currencies: list[str] = field(default_factory=list)
    # Sentences on the rows that could not be read in full.
    warnings: list[str] = field(default_factory=list)


class Stocktake:
    """Builds an Inventory one product at a time."""

    def __init__(self) -> None:
        self._inventory = Inventory()
        # Runs of text between spaces. Most repeat, so they are cut into words in batches.
        self._wording: set[str] = set()
        self._vocabulary: set[str] = set()
        self._paths: set[tuple[str, ...]] = set()

    def add(self, product: Product) -> None:
        inventory = self._inventory
        inventory.count += 1
        inventory.priced += product.price is not None
        brands = [product.brand] if product.brand else []
        for counts, values in (
            (inventory.brands, brands),
            (inventory.categories, product.categories),
            (inventory.attributes, product.attributes),
        ):
            for value in values:
                counts[value] = counts.get(value, 0) + 1
        self._paths.update(product.category_paths)
        text = " ".join([product.name, product.description, *brands, *product.categories])
        self._wording.update(text.split())
        if len(self._wording) > _WORDING_LIMIT:
            self._cut_words()

    def finish(self) -> Inventory:
        self._cut_words()
        self._inventory.vocabulary = sorted(self._vocabulary)
        self._inventory.category_paths = sorted(map(PATH_SEPARATOR.join, self._paths))
        return self._inventory

    def _cut_words(self) -> None:
        self._vocabulary.update(words(" ".join(self._wording)))
        self._wording.clear()
