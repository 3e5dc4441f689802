"""What the protocols' encoders share."""

import json
import re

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
    return f"{name}data: {json.dumps(event)}\n\n".encode()
