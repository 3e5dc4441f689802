"""Valid responses that the Gemini SDK can't read, mended before it sees them."""

import json
from collections.abc import AsyncIterator
from typing import cast

import httpx2

from harness.providers.types import Json


async def mend_response(response: httpx2.Response) -> None:
    if not response.is_success or "content-encoding" in response.headers:
        return
    stream = cast(httpx2.AsyncByteStream, response.stream)
    if "event-stream" in response.headers.get("content-type", ""):
        response.stream = _WithoutComments(stream)
    elif "/batches" in response.url.path:
        response.stream = _WithoutErrorDetails(stream)


class _Mended(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def aclose(self) -> None:
        await self._stream.aclose()


class _WithoutComments(_Mended):
    """The SDK takes a proxy's keep-alive line (`: ping`) for broken JSON."""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        unfinished = b""
        async for chunk in self._stream:
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            yield b"".join(line + b"\n" for line in lines if not line.startswith(b":"))
        yield unfinished


class _WithoutErrorDetails(_Mended):
    """The SDK expects strings there, so one failed request would make a paid job unreadable."""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        content = b"".join([chunk async for chunk in self._stream])
        yield json.dumps(json.loads(content, object_hook=_without_details)).encode()


def _without_details(fields: Json) -> Json:
    if "code" in fields:
        fields.pop("details", None)
    return fields
