"""config/golden.yaml: which rows the board shows, and which models it leaves out."""

from datetime import date
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, ValidationInfo, field_validator

from harness.errors import BenchError
from harness.files import read_yaml
from harness.validation import Strict, validated
from harness.workspace import Workspace

RELEASE_FORMAT = 1
DEFAULT_MIN_PUBLIC_MODELS = 15
_BULKY = ("thresholds", "author", "funnel", "price_source", "prices")


class Terms(Strict):
    """What a board rests on besides the rows: it changes with upgrades, or a bundle omits it."""

    dataset: str | None
    dataset_digest: str
    metrics_version: str | None
    judges: tuple[str, ...]
    agent_version: str | None
    thresholds: dict[str, tuple[float, ...]]
    # Who worded the cases, if the dataset says.
    author: str | None
    funnel: dict[str, Any]
    price_source: str
    prices: dict[str, Any]

    @property
    def dataset_version(self) -> str:
        name, content = self.dataset or "imported", self.dataset_digest[:8]
        # An imported table is named for its content already.
        return name if name.endswith(content) else f"{name}@{content}"


class Release(Terms):
    """What one promotion froze."""

    experiment: str
    promotion: int = Field(ge=1)
    promoted: date
    # Says where to look. The digests say what must be found there.
    through_row: int = Field(ge=0, lt=2**63)
    digest: str
    traces_digest: str | None
    publish_traces: bool = False
    accepted_missing: tuple[str, ...] = ()

    def freezes_the_same(self, other: "Release") -> bool:
        """Whether the two differ only in when they were made."""
        when = {"promotion", "promoted", "through_row"}
        return self.model_dump(exclude=when) == other.model_dump(exclude=when)


class Pin(Strict):
    """In the file, the release's keys sit beside these at the top level."""

    release: Release | None = None
    held: dict[str, str] = Field(default_factory=dict)
    deprecated: tuple[str, ...] = ()
    min_public_models: int = Field(default=DEFAULT_MIN_PUBLIC_MODELS, ge=1)

    @field_validator("held", "deprecated", mode="before")
    @classmethod
    def _emptied_by_hand(cls, given: object, info: ValidationInfo) -> object:
        if given is None:
            return {} if info.field_name == "held" else ()
        return given

    @property
    def hidden(self) -> frozenset[str]:
        return frozenset({*self.held, *self.deprecated})

    def promoted_release(self) -> Release:
        if self.release is None:
            raise BenchError(
                "config/golden.yaml pins no experiment yet. Run `bench promote EXPERIMENT`."
            )
        return self.release

    def to_json(self) -> dict[str, Any]:
        own = self.model_dump(mode="json")
        content = {"format_version": RELEASE_FORMAT, **(own.pop("release") or {}), **own}
        leading = ("format_version", "experiment", "promotion", "promoted")
        return dict(
            sorted(content.items(), key=lambda item: (item[0] in _BULKY) - (item[0] in leading))
        )


def pin_path(workspace: Workspace) -> Path:
    return workspace.config_dir / "golden.yaml"


def read_pin(workspace: Workspace) -> Pin:
    path = pin_path(workspace)
    return parse_pin(read_yaml(path), str(path)) if path.exists() else Pin()


def parse_pin(stored: dict[str, Any], source: str) -> Pin:
    given = without_format(stored, source)
    release = {key: given.pop(key) for key in Release.model_fields if key in given}
    pin = validated(Pin, given, source)
    if not release:
        return pin
    return pin.model_copy(update={"release": validated(Release, release, source)})


def without_format(stored: dict[str, Any], source: str) -> dict[str, Any]:
    """The content less its `format_version`, which must be one that this version reads."""
    content = dict(stored)
    found = content.pop("format_version", RELEASE_FORMAT)
    if found != RELEASE_FORMAT:
        raise BenchError(
            f"{source} has release format {found}, and this version reads format "
            f"{RELEASE_FORMAT}. Upgrade aislebench."
        )
    return content


def yaml_text(comment: str, content: dict[str, Any]) -> str:
    style: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "default_flow_style": None}
    return f"# {comment}\n{yaml.safe_dump(content, width=100, **style)}"
