"""What an agent did on one case: its reply, its tool calls and the records they retrieved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from harness.product import Product

SEARCH_TOOL = "search_index"
DISPLAY_TOOL = "display_results"


class Displayed(NamedTuple):
    id: str
    why: str


@dataclass(frozen=True)
class ToolCall:
    name: str
    # Validated and normalised when the call ran; otherwise as the model sent them.
    arguments: Mapping[str, Any]
    turn: int = 1
    # The tool error that went back to the model.
    error: str | None = None
    # Recorded but not run, because a display call in the same turn ended the loop.
    skipped: bool = False
    hits: tuple[Product, ...] = ()
    total: int | None = None
    facets: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    @property
    def ran(self) -> bool:
        return self.error is None and not self.skipped


@dataclass(frozen=True)
class Trace:
    # The visible text of each turn, in order.
    texts: tuple[str, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    # The fields of a hit that the model saw besides its id. None means all of them.
    visible_attributes: tuple[str, ...] | None = None

    @cached_property
    def searches(self) -> tuple[ToolCall, ...]:
        """The searches that ran."""
        return self._ran(SEARCH_TOOL)

    @cached_property
    def retrieved(self) -> Mapping[str, Product]:
        """The distinct records over all searches, by id, in the order first seen."""
        return {hit.id: hit for search in self.searches for hit in search.hits}

    @cached_property
    def displayed(self) -> tuple[Displayed, ...]:
        return tuple(
            Displayed(item["id"], item.get("why", ""))
            for call in self._ran(DISPLAY_TOOL)
            for item in call.arguments.get("products", ())
        )

    @cached_property
    def reply(self) -> str:
        """The text together with the display narration, since some models answer only there."""
        messages = [call.arguments.get("message", "") for call in self._ran(DISPLAY_TOOL)]
        parts = [*self.texts, *messages, *(item.why for item in self.displayed)]
        return "\n".join(part.strip() for part in parts if part.strip())

    @property
    def is_empty(self) -> bool:
        return not self.reply and not self.displayed

    def seen(self, product: Product) -> dict[str, Any]:
        return product.record(self.visible_attributes)

    def _ran(self, tool: str) -> tuple[ToolCall, ...]:
        return tuple(call for call in self.tool_calls if call.name == tool and call.ran)
