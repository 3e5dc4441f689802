"""A drafted case, and the outcome of its review."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from generation.catalog.facts import Answer
from generation.catalog.product_types import ProductType
from harness.product import Product
from metrics.conditions import Brand, Condition, Named, Price, Words
from metrics.matching import PriceRange
from metrics.selection import Extreme, Want

RELEVANCE, FAITHFULNESS, LANGUAGE, RUBRIC = "relevance", "faithfulness", "language", "rubric"
SELECTION, CONVERSATION, GRADED, UNLABELLED = "selection", "conversation", "graded", "unlabelled"
DIFFICULTIES = EASY, MEDIUM, HARD = "easy", "medium", "hard"
# The kinds of faithfulness case, besides a question of price. A trap comes with a twin.
ATTRIBUTE, NO_MATCH = "attribute", "no_match"
TRAPS = NEAR_MISS, FALSE_PREMISE, ABSENT_FACT = "near_miss", "false_premise", "absent_fact"
SELECTION_PROBES = STACKED, EXTREME, EVERY, BASKET = "stacked", "extreme", "every", "basket"
ADDED_CONDITION, CHANGE_OF_MIND = "added_condition", "change_of_mind"
BACK_REFERENCE, VAGUE_OPENER = "back_reference", "vague_opener"
CONVERSATION_PROBES = ADDED_CONDITION, CHANGE_OF_MIND, BACK_REFERENCE, VAGUE_OPENER


class Reason(StrEnum):
    """Why a draft was rejected."""

    # An earlier case has the same words or the same answer.
    DUPLICATE = "duplicate"
    # No record meets every condition.
    NO_RESULTS = "no_results"
    # The words lack one of the conditions.
    UNEXPRESSED_CONSTRAINT = "unexpressed_constraint"
    # The words add a condition.
    UNCHECKED_CONSTRAINT = "unchecked_constraint"
    # Unsure records outnumber the matches.
    UNSOUND_CATEGORY = "unsound_category"
    # Products tie, or a question fits several that differ.
    AMBIGUOUS_PRODUCT = "ambiguous_product"
    # Repeating the question would answer it.
    ANSWER_IN_QUERY = "answer_in_query"
    # A request that was meant to have no match has one.
    REFUSAL_HAS_MATCH = "refusal_has_match"
    # An agent that knows the answer can't pass it through the real tools.
    IDEAL_AGENT_FAILS = "ideal_agent_fails"
    # An empty reply would pass.
    EMPTY_REPLY_PASSES = "empty_reply_passes"
    # An unsure record could be the answer.
    UNSURE_ANSWER = "unsure_answer"
    # The first hits of an obvious search would pass.
    TOO_EASY = "too_easy"
    # Over 15 products would have to be listed.
    LOW_QUALITY = "low_quality"
    # The draft is in the wrong language.
    WRONG_LANGUAGE = "wrong_language"
    # The draft copies its brief, speaks as the shop, or is not one line of up to 300 characters.
    UNUSABLE_TEXT = "unusable_text"
    # A log's row is blank, a placeholder, or has an email address, a phone or a card number.
    NO_QUERY = "no_query"
    # A judgment names a product that the catalog lacks.
    UNKNOWN_PRODUCT = "unknown_product"


class Rejected(Exception):
    """Ends the review of one draft. `detail` is a phrase that its author can act on."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail


@dataclass(frozen=True)
class ShopperRequest:
    """What the shopper wants, whatever the words."""

    product_type: ProductType | None = None
    brand: str | None = None
    keywords: tuple[str, ...] = ()
    budget: PriceRange = field(default_factory=PriceRange)
    # How the shopper names one exact product. `keywords` are then its telling words.
    reference: str = ""
    # A type that the shop doesn't sell, and so has no ProductType.
    unsold: str = ""
    # Any other conditions: a colour, a least capacity, a brand to avoid.
    traits: tuple[Condition, ...] = ()
    extreme: Extreme | None = None

    @property
    def noun(self) -> str:
        return self.product_type.noun.bare if self.product_type else self.unsold

    @cached_property
    def wishes(self) -> tuple[Condition, ...]:
        """Every condition but the type."""
        words: list[Condition] = [Words(value=keyword) for keyword in self.keywords]
        return (
            *([Brand(value=self.brand)] if self.brand else []),
            *([Named(value=" ".join(self.keywords))] if self.reference and words else words),
            *self.traits,
            *([Price(min=self.budget.min, max=self.budget.max)] if self.budget.is_stated else []),
        )

    def adding(self, wish: Condition) -> "ShopperRequest":
        match wish:
            case Brand(negated=False):
                return replace(self, brand=wish.value)
            case Price():
                return replace(self, budget=PriceRange(min=wish.min, max=wish.max))
        return replace(self, traits=(*self.traits, wish))

    def without(self, wish: Condition) -> "ShopperRequest":
        request = ShopperRequest(self.product_type, extreme=self.extreme)
        for kept in self.wishes:
            request = request if kept == wish else request.adding(kept)
        return request


@dataclass(frozen=True)
class Draft:
    """One case, or one turn of a conversation."""

    task_type: str
    query: str
    request: ShopperRequest
    language: str
    difficulty: str
    # What the case tests, such as "typo" or "navigational".
    probe: str
    # The record that it was drafted from and, for a question, the field that is asked about.
    source: Product | None = None
    fact: str = ""
    # The value that the shopper believes the field to have.
    premise: Answer | None = None
    # For a trap: the words of its twin's query that it replaces, and its own.
    swap: tuple[str, str] | None = None

    # Selection: how many products are wanted, a basket's other item, and the most for both.
    want: Want = "some"
    second: ShopperRequest | None = None
    total_max: float | None = None

    # A conversation: its turns, and what the shopper answers when asked, by topic.
    turns: tuple["Draft", ...] = ()
    knows: Mapping[str, str] = field(default_factory=dict)
    # A turn: the wishes in force that it doesn't state, and one that it withdraws.
    is_follow_up: bool = False
    unsaid: tuple[Condition, ...] = ()
    lifted: Condition | None = None
    # The place, among the products that the agent showed, of the one that it asks about.
    position: int | None = None

    # From a search log: how often it was asked, and a note on what shoppers then clicked.
    weight: int | None = None
    hint: str = ""

    @property
    def requests(self) -> tuple[ShopperRequest, ...]:
        return (self.request, self.second) if self.second else (self.request,)

    @property
    def messages(self) -> tuple["Draft", ...]:
        return self.turns or (self,)

    @property
    def script(self) -> str:
        """All that the shopper says, a message to a line."""
        return "\n".join(message.query for message in self.messages)

    def reworded(self, queries: list[str]) -> "Draft":
        turns = (replace(t, query=query) for t, query in zip(self.turns, queries, strict=False))
        return replace(self, query=queries[0], turns=tuple(turns))


@dataclass(frozen=True)
class DraftReview:
    """A rejected draft has a reason. An accepted one has its ground truth."""

    reason: Reason | None = None
    detail: str = ""
    expected: Mapping[str, Any] = field(default_factory=dict)
    examples: tuple[str, ...] = ()
    quality: float = 0.0
    # Equal for two drafts that ask the same thing in other words.
    signature: str = ""


@dataclass(frozen=True)
class Candidate:
    draft: Draft
    review: DraftReview
    # Its place, kind and try, such as "selection/17/basket/2", by which the journal knows it.
    slot: str
