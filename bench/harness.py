"""Starts and times the processes that the benchmarks need."""

import http.client
import json
import os
import resource
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REHEARSE = str(ROOT / "rehearse")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def environment(home: Path) -> dict[str, str]:
    """Holds no provider's key, so nothing but the mock can be called."""
    kept = {
        name: os.environ[name] for name in ("PATH", "HOME", "JAVA_HOME", "REHEARSE_JAVA_OPTS") if name in os.environ
    }
    return kept | {"REHEARSE_HOME": str(home)}


@contextmanager
def serving(command: list[str], env: dict[str, str] | None = None) -> Iterator[None]:
    """Runs a server that prints a line once it is ready."""
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            if server.stdout is None or not server.stdout.readline():
                raise RuntimeError(f"{command} did not start")
            yield
        finally:
            server.terminate()


def timed(home: Path, *arguments: str, status: int = 0) -> tuple[float, Any]:
    """Seconds from the start of a command to its exit, and the JSON that it printed."""
    start = time.perf_counter()
    done = subprocess.run([REHEARSE, *arguments, "--json"], env=environment(home), capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != status:
        raise RuntimeError(f"rehearse {' '.join(arguments)} ended with {done.returncode}: {done.stderr.decode()}")
    return seconds, json.loads(done.stdout)


def fetch(url: str, body: bytes | None = None) -> Any:
    with urllib.request.urlopen(url, body) as answer:
        return json.load(answer)


@dataclass(frozen=True)
class Mock:
    """The baseline's mock model, which answers as `customer`, `agent` or `judge`."""

    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    def stats(self) -> Any:
        return fetch(f"http://127.0.0.1:{self.port}/stats")

    def reset(self) -> None:
        fetch(f"http://127.0.0.1:{self.port}/reset", b"")


@contextmanager
def mock_model(baseline: Path, delay_ms: int = 0) -> Iterator[Mock]:
    port = free_port()
    with serving(["node", str(baseline / "mock-model.mjs"), str(port), str(delay_ms)]):
        yield Mock(port)


@dataclass(frozen=True)
class Api:
    port: int
    key: str
    project: str = "default"

    def send(self, method: str, path: str, body: Any = None) -> bytes:
        """A body that is not bytes is sent as JSON."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {
            "Authorization": f"Bearer {self.key}",
            "Rehearse-Project": self.project,
            "Content-Type": "application/json",
        }
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as server:
            server.request(method, path if path.startswith("/") else f"/api/v1/{path}", content, headers)
            answer = server.getresponse()
            text = answer.read()
        if answer.status >= 300:
            raise RuntimeError(f"{method} {path} answered {answer.status}: {text[:500].decode()}")
        return text

    def get(self, path: str) -> Any:
        return json.loads(self.send("GET", path))

    def post(self, path: str, body: Any) -> Any:
        return json.loads(self.send("POST", path, body))

    def await_batch(self, batch: str) -> None:
        while not self.get(f"reports/{batch}/progress?wait=30s")["done"]:
            pass


def cpu_seconds(pid: int) -> float:
    """Of a process and all below it, whether they still run or have ended. Linux only."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ended = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
        # What clock_getcpuclockid(3) gives. It is finer than the ticks in /proc.
        own = time.clock_gettime(~pid << 3 | 2)
        return own + ended + sum(map(cpu_seconds, children(pid)))
    return 0


def children(pid: int) -> list[int]:
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += [int(child) for child in listing.read_text().split()]
    return found


def platform_cpu_seconds(home: Path) -> float:
    """Of the commands that this script has run to their end, and of the platform and its PostgreSQL if they are up."""
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    servers = []
    with suppress(FileNotFoundError):
        servers.append(int((home / "postgres/postmaster.pid").read_text().split()[0]))
        servers.append(json.loads((home / "platform.json").read_text())["pid"])
    return commands.ru_utime + commands.ru_stime + sum(map(cpu_seconds, servers))


def json_lines(rows: Iterable[Any]) -> bytes:
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows).encode()


def print_table(rows: list[dict[str, str]]) -> None:
    """As Markdown."""
    for cells in [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)] if rows else []:
        print("|", " | ".join(cells), "|")
