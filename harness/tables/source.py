"""A user's file as bytes or text, unpacked and within the size limits."""

import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from harness.errors import BenchError
from harness.tables import limits

_BLOCK = 1 << 20
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Almost any bytes decode as cp1252. These are words of another script, or UTF-8 mixed in.
_NOT_WESTERN = re.compile(rb"[\xc0-\xff]{4}|\xc3[\xa1-\xbc]|\xe2\x80|(?:[\x82-\x84].){3}")


class Source:
    def __init__(self, path: Path, encoding: str | None) -> None:
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise BenchError(f"{path} {problem}. Check the path.")
        self.path = path
        self._named_encoding = encoding
        self.size = path.stat().st_size
        if self.size > limits.MAX_FILE_BYTES:
            raise limits.past_limit(path, limits.MAX_FILE_BYTES // limits.MB, "MB")
        self._gzipped = False
        self._gzipped = self.starts_with(b"\x1f\x8b")
        if self._gzipped:
            self.size = self._unpacked_size()

    def starts_with(self, *marks: bytes) -> bool:
        with self.binary() as stream:
            return stream.read(8).startswith(marks)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with gzip.open(self.path) if self._gzipped else self.path.open("rb") as stream:
                yield cast("IO[bytes]", stream)
        except (OSError, EOFError, zlib.error) as error:
            raise BenchError(f"{self.path} can't be read: {error}. Export it again.") from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        try:
            with self.binary() as stream, io.TextIOWrapper(stream, self._encoding) as text:
                yield text
        except UnicodeError as error:
            raise self._undecodable() from error

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            number = 0
            while line := text.readline(limits.MAX_RECORD_CHARACTERS + 1):
                number += 1
                if len(line) > limits.MAX_RECORD_CHARACTERS:
                    where = f"{self.path}, line {number}"
                    raise limits.past_limit(where, limits.MAX_RECORD_CHARACTERS, "characters")
                yield line

    def _unpacked_size(self) -> int:
        size = 0
        with self.binary() as stream:
            while block := stream.read(_BLOCK):
                size += len(block)
                limits.check_unpacked_size(self.path, self.size, size)
        return size

    @cached_property
    def _encoding(self) -> str:
        name = self._named_encoding or self._usual_encoding()
        return "utf-8-sig" if name.replace("_", "-") == "utf-8" else name

    def _usual_encoding(self) -> str:
        """The first that fits. The library's own ranking takes "Apple®" in UTF-8 for cp1252."""
        from charset_normalizer import from_bytes

        block = self._telling_block()
        matches = from_bytes(block, cp_isolation=_USUAL_ENCODINGS, threshold=math.inf)
        fitting = {name for match in matches for name in match.could_be_from_charset}
        name = next((name for name in _USUAL_ENCODINGS if name in fitting), None)
        if name is None or (name == "cp1252" and _NOT_WESTERN.search(block)):
            raise self._undecodable()
        return name

    def _telling_block(self) -> bytearray:
        """The first block that isn't plain ASCII, ending on a whole character."""
        with self.binary() as stream:
            while (block := bytearray(stream.read(_BLOCK))) and block.isascii():
                pass
            while not block[-1:].isascii() and len(block) < 2 * _BLOCK and (more := stream.read(2)):
                block += more
        return block

    def _undecodable(self) -> BenchError:
        expected = self._named_encoding or "UTF-8, UTF-16 or Windows-1252"
        return BenchError(
            f"{self.path} is not {expected} text throughout. Save it as UTF-8 or, for a catalog, "
            "name its encoding with `init --encoding` or the app's `encoding` key."
        )
