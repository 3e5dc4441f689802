"""The parts of a model's settings that are secret, and so are never stored or shown."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from harness.errors import BenchError

HIDDEN = "[hidden]"

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_NAME = re.compile(
    r"api.?key|secret|password|authorization|credential|headers$|(?:^|[-_])token$|^key$",
    re.IGNORECASE,
)
# Providers quote a wrong key with its middle starred out, which no exact match would find.
_KEY_SHAPED = re.compile(r"\b(?:sk-|xai-|AIza)[\w*-]{8,}")
_SHORTEST_SECRET = 4


@dataclass(frozen=True, repr=False)
class Access:
    # The first of these variables that is set holds the key.
    key_variables: tuple[str, ...] = ()
    key_required: bool = False
    headers: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str] = field(default_factory=dict)
    # The user and password in the base URL.
    login: tuple[str, str] | None = None
    # Whether the SDK may read its own variables, such as OPENAI_ORG_ID, for this address.
    sdk_environment: bool = False

    def key(self, model_name: str) -> str | None:
        for variable in self.key_variables:
            if value := os.environ.get(variable, "").strip():
                return _header_value(value, variable)
        if self.key_required:
            raise BenchError(
                f"'{model_name}' needs a key. Set the environment variable {self.key_variables[0]}."
            )
        return None

    def filled_headers(self, model_name: str) -> dict[str, str]:
        """The headers with each ${VARIABLE} replaced by its value."""

        def fill(found: re.Match[str]) -> str:
            if found[1] not in os.environ:
                raise BenchError(
                    f"A header of '{model_name}' needs the environment variable {found[1]}. Set it."
                )
            return os.environ[found[1]].strip()

        return {
            name: _header_value(_VARIABLE.sub(fill, value), f"Header {name} of '{model_name}'")
            for name, value in self.headers.items()
        }

    def secrets(self) -> Iterator[str]:
        variables = [*self.key_variables, *_VARIABLE.findall(" ".join(self.headers.values()))]
        yield from (os.environ.get(variable, "").strip() for variable in variables)
        yield from (value.rpartition(" ")[2] for value in self.headers.values())
        yield from self.query.values()
        if self.login:
            yield from (*self.login, self.basic_token())

    def basic_token(self) -> str:
        return b64encode(":".join(self.login or ()).encode()).decode()


def scrubbed(text: str, secrets: list[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return _KEY_SHAPED.sub(HIDDEN, text)


def without_secrets(params: Any) -> Any:
    """`params` with the value of every key that is named like a credential hidden."""
    if isinstance(params, Mapping):
        return {
            key: HIDDEN if _SECRET_NAME.search(key) else without_secrets(value)
            for key, value in params.items()
        }
    if isinstance(params, list):
        return [without_secrets(item) for item in params]
    return params


def secrets_in(params: Any, inside_secret: bool = False) -> Iterator[str]:
    """The text that `without_secrets` hides."""
    if isinstance(params, Mapping):
        for key, value in params.items():
            yield from secrets_in(value, inside_secret or bool(_SECRET_NAME.search(key)))
    elif isinstance(params, list):
        for item in params:
            yield from secrets_in(item, inside_secret)
    elif inside_secret and isinstance(params, str):
        yield params


def _header_value(value: str, source: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise BenchError(f"{source} holds a line break or a non-ASCII character. Set it again.")
    return value
