"""Requests to a platform's API."""

import http.client
import json
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from rehearse._errors import BadInput, PlatformTrouble

_CONNECT_SECONDS = 5
_READ_SECONDS = 600
# Proxies close idle connections, and a request that finds one closed cannot safely be sent again.
_IDLE_SECONDS = 2
_BUSY_SECONDS = 300


def encode(value: Any) -> bytes:
    return json.dumps(value, allow_nan=False, default=_plain).encode()


def _plain(value: Any) -> Any:
    """Model SDKs give their messages as Pydantic models."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


class Connection:
    """One connection that is kept alive, for one thread at a time. It follows no redirect."""

    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        self._http = kind(address.netloc, timeout=_CONNECT_SECONDS)
        self._url = url
        self._root = address.path + "/api/v1/"
        self._last_used = 0.0

    def request(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str]) -> Any:
        """Waits out a 429. Such a request was not acted on, so any may be sent again."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            response, content = self._send(method, path, body, headers)
            asked = response.getheader("Retry-After", "")
            pause = max(1, int(asked)) if asked.isdecimal() else 1
            if response.status != http.HTTPStatus.TOO_MANY_REQUESTS or time.monotonic() + pause > deadline:
                return self._read(response.status, content)
            time.sleep(pause)

    def close(self) -> None:
        self._http.close()

    def _send(
        self, method: str, path: str, body: bytes | None, headers: Mapping[str, str]
    ) -> tuple[http.client.HTTPResponse, bytes]:
        try:
            if self._http.sock is None or time.monotonic() - self._last_used > _IDLE_SECONDS:
                self._http.close()
                self._http.connect()
                self._http.sock.settimeout(_READ_SECONDS)
            self._http.request(method, self._root + path, body, {"Content-Type": "application/octet-stream", **headers})
            response = self._http.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as cause:
            self.close()
            raise PlatformTrouble(f"Rehearse at {self._url} cannot be reached: {cause}") from None
        self._last_used = time.monotonic()
        return response, content

    def _read(self, status: int, content: bytes) -> Any:
        try:
            answer = json.loads(content)
        except ValueError:
            answer = None
        if status // 100 == 2 and answer is not None:
            return answer
        if isinstance(answer, dict) and "detail" in answer:
            detail = str(answer["detail"]) + (f" ({self._url})" if status == 401 else "")
        else:
            detail = f"{self._url} answered HTTP {status}, and not as Rehearse does."
        raise (PlatformTrouble if status >= 500 or status == http.HTTPStatus.TOO_MANY_REQUESTS else BadInput)(detail)
