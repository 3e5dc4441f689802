"""A large catalog's records and names, packed or in scratch files, so that they fit in memory."""

import os
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

# Records by their row number in the index, ascending.
Rows = NDArray[np.int32]


class Spool:
    """Byte strings by row, in a scratch file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._descriptor = file, file.fileno()
        self.offsets = array("q", [0])

    def extend(self, contents: Sequence[bytes]) -> None:
        self.offsets.extend(accumulate(map(len, contents), initial=self.offsets.pop()))
        self._file.write(b"".join(contents))
        self._file.flush()

    def read(self, row: int) -> bytes:
        start = self.offsets[row]
        return os.pread(self._descriptor, self.offsets[row + 1] - start, start)

    def blocks(self, size: int) -> Iterator[tuple[int, bytes]]:
        """Yield whole rows, about `size` bytes at a time, with where each block starts."""
        start = 0
        while start < self.offsets[-1]:
            end = self.offsets[bisect_left(self.offsets, min(start + size, self.offsets[-1]))]
            yield start, os.pread(self._descriptor, end - start, start)
            start = end


class PackedTexts(Sequence[str]):
    """A list of texts in a third of the memory."""

    def __init__(self) -> None:
        self._bytes, self._offsets = bytearray(), array("q", [0])

    def extend(self, texts: Iterable[str]) -> None:
        packed = [text.encode(errors="surrogatepass") for text in texts]
        self._offsets.extend(accumulate(map(len, packed), initial=self._offsets.pop()))
        self._bytes += b"".join(packed)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: Any) -> Any:
        packed = self._bytes[self._offsets[row] : self._offsets[row + 1]]
        return packed.decode(errors="surrogatepass")
