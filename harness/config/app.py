"""The `apps` section: a shop's catalog, and how its agent sees it."""

from pydantic import Field

from harness.validation import Strict


class SearchConfig(Strict):
    kind: str = "embedded"
    path: str | None = None
    url: str | None = None
    app_id: str | None = None
    index: str | None = None
    api_key_env: str | None = None


class FieldMap(Strict):
    id: str | None = None
    name: str | None = None
    description: str | None = None
    brand: str | None = None
    categories: str | None = None
    price: str | None = None


class AppConfig(Strict):
    search: SearchConfig
    language: str = "en"
    currency: str = "USD"
    hits_per_page: int = Field(default=10, ge=1, le=100)
    fields: FieldMap = FieldMap()
    attributes: tuple[str, ...] | None = None
    instructions: str | None = None
    encoding: str | None = None
