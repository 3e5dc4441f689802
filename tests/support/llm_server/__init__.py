"""A scriptable loopback server that speaks all four model protocols and their batch APIs."""

from tests.support.llm_server.script import (
    RETRIED_FAILURES,
    Answer,
    Failure,
    Raw,
    Seen,
    default_script,
    with_faults,
)
from tests.support.llm_server.server import PROTOCOLS, LLMServer, served

__all__ = [
    "PROTOCOLS",
    "RETRIED_FAILURES",
    "Answer",
    "Failure",
    "LLMServer",
    "Raw",
    "Seen",
    "default_script",
    "served",
    "with_faults",
]
