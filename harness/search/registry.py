"""The kinds of search back end. Each is a module with `connect(config, workspace)`."""

from importlib import import_module
from typing import NamedTuple

from harness.config.app import AppConfig
from harness.errors import BenchError, did_you_mean
from harness.search.base import SearchBackend
from harness.workspace import Workspace


class _Kind(NamedTuple):
    module: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()


_KINDS = {
    "embedded": _Kind("harness.search.embedded", ("path",)),
    "meilisearch": _Kind("harness.search.meilisearch", ("url", "index"), ("api_key_env",)),
    "algolia": _Kind("harness.search.algolia", ("app_id", "index"), ("api_key_env", "url")),
}


def open_backend(name: str, config: AppConfig, workspace: Workspace) -> SearchBackend:
    search = config.search
    where = f"config/bench.yaml: apps.{name}.search"
    if search.kind not in _KINDS:
        hint = did_you_mean(search.kind, _KINDS) or f" The kinds are: {', '.join(_KINDS)}."
        raise BenchError(f"{where}: unknown kind '{search.kind}'.{hint}")
    kind = _KINDS[search.kind]
    given = [key for key, value in search.model_dump(exclude={"kind"}).items() if value]
    if missing := [key for key in kind.required if key not in given]:
        raise BenchError(f"{where}: kind '{search.kind}' needs '{missing[0]}'. Add it.")
    if stray := [key for key in given if key not in kind.required + kind.optional]:
        raise BenchError(f"{where}: kind '{search.kind}' takes no '{stray[0]}'. Remove it.")
    try:
        module = import_module(kind.module)
    except ModuleNotFoundError as error:
        raise BenchError(
            f"{where}: the {error.name} package is missing. Install 'aislebench[{search.kind}]'."
        ) from error
    backend: SearchBackend = module.connect(config, workspace)
    return backend
