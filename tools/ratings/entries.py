"""What the ledger holds: observations, facts, estimates and opinions."""

from datetime import date, timedelta
from typing import Annotated, Any, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from harness.clock import today
from harness.validation import Strict

# Most trusted first.
SOURCE_KINDS = ("own", "vendor", "third_party")
DEFAULT_EFFORT = "default"


def is_web_link(text: str) -> bool:
    parts = urlsplit(text)
    plain = text.isprintable() and " " not in text and "@" not in parts.netloc
    return parts.scheme in ("http", "https") and bool(parts.hostname) and plain


def _web_link(text: str) -> str:
    if not is_web_link(text):
        raise ValueError("give an http or https link, with no space or password in it")
    return text


def _not_in_the_future(day: date) -> date:
    # A day's grace, since the filer's calendar may be ahead of UTC.
    if day > date.fromisoformat(today()) + timedelta(days=1):
        raise ValueError(f"{day} is in the future")
    return day


Link = Annotated[str, AfterValidator(_web_link)]
PastDate = Annotated[date, AfterValidator(_not_in_the_future)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Entry(Strict):
    kind: ClassVar[str]

    model: str
    # The id of the entry that this one corrects or renews.
    replaces: int | None = None

    @property
    def subject(self) -> str:
        """What the entry says something about. Only entries on one subject compete."""
        raise NotImplementedError

    @property
    def trust(self) -> int:
        """Lower is more trusted."""
        return 0

    @property
    def dated(self) -> date:
        raise NotImplementedError

    def statement(self) -> str:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class Sourced(Entry):
    value: float
    source_kind: Literal["own", "vendor", "third_party"]
    source_url: Link | None = None
    observed: PastDate

    @property
    def trust(self) -> int:
        return SOURCE_KINDS.index(self.source_kind)

    @property
    def dated(self) -> date:
        return self.observed

    def statement(self) -> str:
        return f"{self.value:g} ({self.source_kind}, {self.observed})"


class Observation(Sourced):
    kind = "observation"

    benchmark: str
    version: str | None = None
    publisher: str | None = None
    effort: str = DEFAULT_EFFORT
    audited: bool = False
    bundle: str | None = None
    bundle_sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None
    protocol: str | None = None

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if self.source_kind == "own":
            if not (self.bundle and self.bundle_sha256 and self.protocol):
                raise ValueError(
                    "an own result needs bundle, bundle_sha256 and protocol. "
                    "`bench ratings own` takes them from the promoted experiment"
                )
        elif not self.source_url:
            raise ValueError("a reported result needs its source_url")
        return self

    @property
    def subject(self) -> str:
        return self.benchmark

    @property
    def unaudited(self) -> bool:
        return self.source_kind == "vendor" and not self.audited


class Fact(Sourced):
    kind = "fact"

    fact: Literal["price", "speed", "context"]
    value: float = Field(ge=0)
    input_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)

    @property
    def subject(self) -> str:
        return self.fact


class Estimate(Entry):
    kind = "estimate"

    category: str
    value: float = Field(ge=0, le=100)
    author: Words
    rests_on: Words
    reason: Words
    confidence: Literal["low", "medium", "high"]
    filed: date
    review_by: date

    @property
    def subject(self) -> str:
        return self.category

    @property
    def dated(self) -> date:
        return self.filed

    def statement(self) -> str:
        return f"{self.value:g} (estimated by {self.author}, {self.filed})"


class Opinion(Entry):
    kind = "opinion"

    basis: str
    category: str
    effort: str = DEFAULT_EFFORT
    author: Words
    reason: Words
    release: int
    filed: date
    expires: date

    @property
    def subject(self) -> str:
        return f"{self.basis} {self.category} {self.effort}, by {self.author}"

    @property
    def dated(self) -> date:
        return self.filed

    def statement(self) -> str:
        return f"{self.reason} (release {self.release}, until {self.expires})"


KINDS: dict[str, type[Entry]] = {each.kind: each for each in (Observation, Fact, Estimate, Opinion)}
