"""A platform that answers 429."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rehearse._errors import PlatformTrouble
from rehearse._http import Connection


@contextmanager
def busy_once(retry_after: str) -> Iterator[Connection]:
    statuses = iter([429, 200])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(next(statuses))
            self.send_header("Retry-After", retry_after)
            self.end_headers()
            self.wfile.write(b'{"detail": "Too many requests."}')

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            with closing(Connection(f"http://127.0.0.1:{server.server_port}")) as connection:
                yield connection
        finally:
            server.shutdown()


def test_a_short_wait_is_waited_out() -> None:
    with busy_once("1") as connection:
        assert connection.request("GET", "me", None, {})


def test_a_long_wait_is_reported() -> None:
    with busy_once("3600") as connection, pytest.raises(PlatformTrouble, match="Too many requests"):
        connection.request("GET", "me", None, {})
