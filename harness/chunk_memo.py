"""Working through a large catalog's text one chunk at a time: a run of text between spaces."""

from collections.abc import Callable, Iterator
from typing import TypeVar

ValueT = TypeVar("ValueT")

_MOST_CHUNKS = 100_000


class ChunkMemo(dict[str, ValueT]):
    """A function's result for each chunk. Most chunks repeat, and a dict is the quickest cache."""

    def __init__(self, function: Callable[[str], ValueT]) -> None:
        self._function = function

    def __missing__(self, chunk: str) -> ValueT:
        if len(self) >= _MOST_CHUNKS:
            # The newest go, since a chunk that is common is likely to have come early.
            while len(self) > _MOST_CHUNKS * 3 // 4:
                self.popitem()
        value = self[chunk] = self._function(chunk)
        return value

    def each(self, text: str) -> Iterator[ValueT]:
        return map(self.__getitem__, text.split())
