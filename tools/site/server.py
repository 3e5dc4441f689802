"""Serving pages to this machine's own browser, and to nobody else."""

import mimetypes
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from harness.errors import BenchError

LOOPBACK = "127.0.0.1"
_OWN_NAMES = (LOOPBACK, "localhost")


class SiteServer(ThreadingHTTPServer):
    """Answers from `find`, which maps a path to text. No path ever reaches the file system."""

    def __init__(self, find: Callable[[str], str | None], port: int) -> None:
        self.find = find
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise BenchError(
                f"Port {port} can't be used: {error.strerror}. Give another with --port."
            ) from error

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        # Another site can point its own name at 127.0.0.1, and would then read private traces.
        if self.headers.get("Host", "").partition(":")[0].lower() not in _OWN_NAMES:
            self.send_error(HTTPStatus.FORBIDDEN, f"Open {self.server.url}")
            return
        path = urlsplit(self.path).path.removeprefix("/") or "index.html"
        try:
            text = self.server.find(path)
        except BenchError as error:
            self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain=str(error))
            return
        if text is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body = text.encode(errors="replace")
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{mimetypes.guess_type(path)[0]}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        # Pieces are scripts, which any other page could otherwise include.
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Library code doesn't print."""
