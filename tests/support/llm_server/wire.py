"""What the protocols' encoders share."""

import json
import re

_encode = json.JSONEncoder(ensure_ascii=False).encode
_PIECE = re.compile(r"\s*\S+|\s+")


def pieces(text):
    return _PIECE.findall(text)


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def halves(arguments):
    text = as_text(arguments)
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def text_of(content):
    """A message's content, which is a string or a list of parts."""
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def sse(event, named=False):
    if isinstance(event, bytes):
        return event
    name = f"event: {event['type']}\n" if named else ""
    # Raw UTF-8, as real servers send it. Only half a surrogate pair is escaped.
    return f"{name}data: {_encode(event)}\n\n".encode(errors="backslashreplace")
