"""An Algolia index, through the official client. Its searches stay out of the shop's analytics."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from algoliasearch.http.api_response import ApiResponse
from algoliasearch.http.exceptions import AlgoliaException, RequestException
from algoliasearch.http.hosts import Host, HostsCollection
from algoliasearch.search.client import SearchClientSync
from algoliasearch.search.config import SearchConfig

from harness.config.app import AppConfig
from harness.errors import BenchError
from harness.search.base import SearchUnavailable
from harness.search.hosted import (
    PAGE_SIZE,
    EngineAnswer,
    EngineQuery,
    HostedSearch,
    Record,
    key_from,
)
from harness.workspace import Workspace

_KEY_VARIABLE = "ALGOLIA_API_KEY"
_UNOBSERVED = {"analytics": False, "clickAnalytics": False, "enableABTest": False}
_MODIFIER = re.compile(r"^(?:\w+\()+|\)+$")


def _bare(setting: str) -> str:
    """The field in an entry such as "afterDistinct(searchable(brand))"."""
    return _MODIFIER.sub("", setting) if re.match(r"[A-Za-z]+\(", setting) else setting


class Algolia(HostedSearch):
    engine = "Algolia"
    filter_setting = "attributesForFaceting"
    key_advice = "The key needs the search, browse and settings rights on this index."

    def __init__(self, config: AppConfig, key: str) -> None:
        self._search_config = config.search
        # A client keeps each request's state on itself, so it serves one thread at a time.
        self._idle: SimpleQueue[SearchClientSync] = SimpleQueue()
        super().__init__(config, key)

    def updated_at(self) -> str | None:
        try:
            indexes = self._call(lambda client: client.list_indices_with_http_info())["items"]
        except SearchUnavailable:
            raise
        except BenchError:  # a key without the listIndexes right
            return None
        return next((it["updatedAt"] for it in indexes if it["name"] == self._index_name), None)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    def _client(self) -> SearchClientSync:
        try:
            return self._idle.get_nowait()
        except Empty:
            config = SearchConfig(self._search_config.app_id, self._key)
        config.max_rate_limit_retries = 0  # the runner has the one retry layer
        if self._search_config.url:
            url = urlsplit(self._search_config.url)
            config.hosts = HostsCollection([Host(url.hostname or "", url.scheme, url.port)])
        return SearchClientSync.create_with_config(config)

    def _call(self, send: Callable[[SearchClientSync], ApiResponse[str]]) -> Any:
        """A client that fails is dropped, since it would shun that host for five minutes."""
        client = self._client()
        try:
            answer = json.loads(send(client).raw_data or "")
        except (AlgoliaException, OSError, ValueError) as error:
            client.close()
            if isinstance(error, RequestException):
                raise self._failure(error.status_code, error.message) from None
            raise self._failure(None, "no sound reply from any of its hosts") from None
        self._idle.put(client)
        return answer

    def _read_settings(self) -> dict[str, Any]:
        settings = self._call(lambda client: client.get_settings_with_http_info(self._index_name))
        return {name: settings[name] for name in settings.keys() - {"replicas", "userData"}}

    def _id_field(self) -> str:
        return "objectID"

    def _records(self) -> Iterator[Record]:
        wanted: dict[str, Any] = {"hitsPerPage": PAGE_SIZE, **_UNOBSERVED}
        while True:
            page = self._call(lambda client: client.browse_with_http_info(self._index_name, wanted))
            yield from page["hits"]
            if not page.get("cursor"):
                return
            wanted["cursor"] = page["cursor"]

    def _fetch(self, ids: list[str]) -> Iterator[Record]:
        for start in range(0, len(ids), PAGE_SIZE):
            yield from filter(None, self._fetch_page(ids[start : start + PAGE_SIZE]))

    def _fetch_page(self, ids: list[str]) -> Any:
        # Unlike a search, this ignores the index's attributesToRetrieve unless told.
        shown = {"attributesToRetrieve": self._settings.get("attributesToRetrieve") or ["*"]}
        each = [{"indexName": self._index_name, "objectID": wanted, **shown} for wanted in ids]
        found = self._call(lambda client: client.get_objects_with_http_info({"requests": each}))
        return found["results"]

    def _ask(self, query: EngineQuery) -> EngineAnswer:
        # In facetFilters a value is never parsed, except that a leading "-" negates it.
        groups = [
            [field + ":" + re.sub("^-", r"\\-", value) for field, value in group]
            for group in query.filters
        ]
        parameters = {
            "query": query.words,
            "hitsPerPage": query.limit,
            "facets": query.facets,
            "facetFilters": groups,
            "numericFilters": ["".join(bound) for bound in query.bounds],
            "attributesToHighlight": [],
            "attributesToSnippet": [],
            **_UNOBSERVED,
        }
        found = self._call(
            lambda client: client.search_single_index_with_http_info(self._index_name, parameters)
        )
        return EngineAnswer(found["nbHits"], found["hits"], found.get("facets") or {})

    @cached_property
    def _faceting(self) -> dict[str, str]:
        return {_bare(entry): entry for entry in self._settings.get(self.filter_setting) or ()}

    def _facet_entry(self, field: str) -> str | None:
        """An entry for an object covers the fields inside it."""
        return self._faceting.get(field) or self._faceting.get(field.partition(".")[0])

    def _can_filter(self, field: str) -> bool:
        return self._facet_entry(field) is not None

    def _can_count(self, field: str) -> bool:
        return "filterOnly(" not in (self._facet_entry(field) or "")

    def _can_compare(self, field: str) -> bool:
        """Every number can be, unless the index lists some."""
        settings = self._settings
        listed = settings.get("numericAttributesForFiltering") or settings.get(
            "numericAttributesToIndex"
        )
        return not listed or field in listed


def connect(config: AppConfig, workspace: Workspace) -> Algolia:
    search = config.search
    if search.url and not search.api_key_env:
        raise BenchError(
            f"config/bench.yaml: {_KEY_VARIABLE} goes only to Algolia's own hosts. "
            f"To send a key to {search.url}, name its variable in `api_key_env`."
        )
    return Algolia(config, key_from(search.api_key_env or _KEY_VARIABLE))
