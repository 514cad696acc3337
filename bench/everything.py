"""Times every command, endpoint and page on a usual input and on ten times that. See docs/performance.md."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from harness import (
    REHEARSE,
    ROOT,
    Api,
    Mock,
    cpu_seconds,
    environment,
    free_port,
    mock_model,
    platform_cpu_seconds,
    print_table,
    serving,
)
from tour import Tour

GROWTH = 10
# Under this, a step's growth is mostly noise.
NOTICEABLE_MS = 100
WITHOUT_JSON = ("attach", "schema")
T = TypeVar("T")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


class Browser:
    def __init__(self, node: "subprocess.Popen[str]") -> None:
        self.node = node
        self.expect("signed in")

    def show(self, address: str) -> None:
        print(address, file=self.node.stdin, flush=True)
        self.expect("shown")

    def expect(self, line: str) -> None:
        if (said := next(self.node.stdout or iter([]), "").strip()) != line:
            raise RuntimeError(f"the browser says {said or 'nothing'}")


@contextmanager
def chromium(api: Api) -> Iterator[Browser]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("Name Chromium's path in CHROMIUM.")
    env = os.environ | {"REHEARSE_URL": f"http://127.0.0.1:{api.port}", "REHEARSE_KEY": api.key, "CHROMIUM": program}
    command = ["node", str(ROOT / "bench/pages.js")]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
        yield Browser(node)


class Stopwatch:
    """Walks the tour in a new project, and keeps each step's milliseconds."""

    def __init__(self, home: Path, admin: Api, mock: Mock, browser: Browser, size: int) -> None:
        self.home, self.browser, self.api = home, browser, replace(admin, project=f"size-{size}")
        self.folder = Path(tempfile.mkdtemp(dir=home.parent))
        self.known: dict[str, Any] = {"project": self.api.project}
        self.costs: dict[str, Cost] = {}
        admin.post("projects", {"name": self.api.project})
        Tour(size, mock, self.api, self.folder, self.known, self.command, self.request, self.page).walk()

    def command(self, words: str) -> Any:
        command = [REHEARSE, *words.format_map(self.known).split(), *([] if words in WITHOUT_JSON else ["--json"])]
        env = environment(self.home) | {"REHEARSE_PROJECT": self.api.project}
        done = self.time(
            f"rehearse {words}",
            lambda: subprocess.run(command, cwd=self.folder, env=env, input=b"", capture_output=True, check=False),
        )
        if done.returncode > 1:
            raise RuntimeError(f"rehearse {words} ended with {done.returncode}: {(done.stderr or done.stdout)[:999]!r}")
        return parsed(done.stdout)

    def request(self, line: str, body: Any = None) -> Any:
        method, path = line.format_map(self.known).split()
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        tries = 2 if method == "GET" else 1
        return parsed([self.time(line, lambda: self.api.send(method, path, content)) for _ in range(tries)][0])

    def page(self, address: str) -> None:
        whole = f"{address.format_map(self.known)}{'&' if '?' in address else '?'}project={self.api.project}"
        self.time(f"page {address}", lambda: self.browser.show(whole), lambda: cpu_seconds(self.browser.node.pid))

    def time(self, step: str, action: Callable[[], T], other_cpu: Callable[[], float] = lambda: 0) -> T:
        """A step that is done twice keeps its lower figures."""
        cpu, start = platform_cpu_seconds(self.home) + other_cpu(), time.perf_counter()
        outcome = action()
        wall = time.perf_counter() - start
        cost = Cost(1000 * wall, 1000 * (platform_cpu_seconds(self.home) + other_cpu() - cpu))
        earlier = self.costs.get(step, cost)
        self.costs[step] = Cost(min(cost.wall, earlier.wall), min(cost.cpu, earlier.cpu))
        return outcome


def parsed(answer: bytes) -> Any:
    with suppress(ValueError):
        return json.loads(answer)
    return None


def row(step: str, usual: Cost, large: Cost, clock: str) -> dict[str, str]:
    growth = getattr(large, clock) / max(getattr(usual, clock), 1)
    steep = growth > GROWTH and getattr(large, clock) > NOTICEABLE_MS
    return {
        "step": f"`{step}`",
        "usual, ms": f"{usual.wall:.0f}",
        "tenfold": f"{large.wall:.0f}",
        "usual, CPU ms": f"{usual.cpu:.0f}",
        "tenfold, CPU": f"{large.cpu:.0f}",
        "growth": f"**{growth:.1f}x, faster than its input**" if steep else f"{growth:.1f}x",
    }


def untimed(api: Api, steps: list[str]) -> list[str]:
    """The operations in the platform's OpenAPI document that no step asked for."""
    asked = [step.partition("?")[0] for step in steps]
    operations = [
        f"{method.upper()} {path.removeprefix('/api/v1/')}"
        for path, methods in api.get("/q/openapi?format=json")["paths"].items()
        for method in methods
        if path.startswith("/api/v1/")
    ]
    return [each for each in operations if not any(re.fullmatch(re.sub("{.*?}", "[^/]+", each), one) for one in asked)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the folder with mock-model.mjs")
    parser.add_argument("--by", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, mock_model(options.baseline) as mock:
        home, port = Path(folder, "home"), free_port()
        with serving([REHEARSE, "up", "--port", str(port), "--gpu-port", str(free_port())], environment(home)):
            admin = Api(port, (home / "admin.key").read_text())
            with chromium(admin) as browser:
                usual, large = (Stopwatch(home, admin, mock, browser, size).costs for size in (1, GROWTH))
            missed = untimed(admin, list(usual))
    worst_first = sorted(large, key=lambda step: -getattr(large[step], options.by))
    print_table([row(step, usual[step], large[step], options.by) for step in worst_first])
    print("\nNot timed:", ", ".join(missed))


if __name__ == "__main__":
    main()
