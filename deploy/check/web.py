"""A client that sends a path as it is written and follows no redirect, and a server of JSON."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    body: bytes

    def json(self) -> Any:
        assert self.status < 300, f"{self.status} {self.body[:500]!r}"
        return json.loads(self.body)


def call(url: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> Answer:
    host, _, path = url.removeprefix("http://").partition("/")
    connection = HTTPConnection(host, timeout=180)
    try:
        connection.request("GET" if body is None else "POST", f"/{path}", body, headers or {})
        answer = connection.getresponse()
        return Answer(answer.status, answer.headers, answer.read())
    finally:
        connection.close()


def serve(reply: Callable[[Any], Any]) -> str:
    """Returns its address. It lasts as long as this process."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.dumps(reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.socket.listen(128)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
