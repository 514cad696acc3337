"""The services as separate processes, around one Kafka and one PostgreSQL."""

import itertools
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import ROOT, Api, Mock, free_port

JAVA = str(Path(os.environ["JAVA_HOME"], "bin/java")) if "JAVA_HOME" in os.environ else "java"
# The optimising compilers of seven JVMs would take the cores that their work needs.
QUICK_COMPILER = "-XX:TieredStopAtLevel=1"


def wait_until(holds: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)


@dataclass(frozen=True)
class Service:
    process: "subprocess.Popen[bytes]"
    api: Api
    log: Path

    def ready(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"a service ended: {self.log.read_text()[-3000:]}")
        with suppress(OSError, RuntimeError):
            return bool(self.api.send("GET", "/q/health/ready"))
        return False

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


@dataclass(frozen=True)
class Project:
    scheduler: Api
    results: Api

    def push(self, suite: dict[str, Any]) -> str:
        return str(self.scheduler.post("suites", suite)["version"])

    def start(self, version: str) -> str:
        return str(self.scheduler.post("batches", {"suite": version})["id"])

    def finish(self, batch: str) -> None:
        self.results.await_batch(batch)

    def verify(self, batch: str, runs: int) -> None:
        totals = self.results.get(f"reports/{batch}")["totals"]
        if not totals["passed"] == totals["runs"] == runs:
            raise RuntimeError(f"expected {runs} passes, got {totals}")


class Cluster:
    """The scheduler, a judge and results. Simulation workers are added to it."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder, self.key = folder, secrets.token_hex(16)
        port = free_port()
        self.env = stack.enter_context(stores(folder, self.key)) | {
            "JAVA_TOOL_OPTIONS": QUICK_COMPILER if (os.cpu_count() or 1) <= 2 else "",
            "QUARKUS_HTTP_HOST": "127.0.0.1",
            "REHEARSE_SERVICE_KEY": secrets.token_hex(16),
            "REHEARSE_ADMIN_KEY": self.key,
            "REHEARSE_ENCRYPTION_KEY": secrets.token_hex(16),
            "REHEARSE_SCHEDULER_URL": f"http://127.0.0.1:{port}",
            "REHEARSE_ALLOWED_HOSTS": "127.0.0.1",
        }
        self.scheduler = self.launch(stack, "scheduler", port, {})
        judge, self.results = (self.launch(stack, name, free_port(), {}) for name in ("judge", "results"))
        wait_until(lambda: self.scheduler.ready() and judge.ready() and self.results.ready(), "the services")

    def launch(self, stack: ExitStack, name: str, port: int, settings: dict[str, str]) -> Service:
        log = self.folder / f"{name}-{port}.log"
        jar = ROOT / f"{name}-service/target/quarkus-app/quarkus-run.jar"
        with log.open("w") as output:
            env = self.env | settings | {"QUARKUS_HTTP_PORT": str(port), "PATH": os.environ["PATH"]}
            process = subprocess.Popen([JAVA, "-jar", jar], env=env, stdout=output, stderr=output)
        service = Service(process, Api(port, self.key), log)
        stack.callback(service.stop)
        return service

    @contextmanager
    def workers(self, count: int, slots: int, java_options: str) -> Iterator[list[Service]]:
        settings = {"REHEARSE_SLOTS": str(slots), "REHEARSE_DRAIN": "1s", "JDK_JAVA_OPTIONS": java_options}
        with ExitStack() as stack:
            workers = [self.launch(stack, "simulation", free_port(), settings) for _ in range(count)]
            wait_until(lambda: all(worker.ready() for worker in workers), "the workers")
            yield workers

    def project(self, mock: Mock) -> Project:
        """A new one, whose connection `mock` allows as many calls at once as any can."""
        name = f"p{secrets.token_hex(4)}"
        self.scheduler.api.post("projects", {"name": name})
        project = Project(replace(self.scheduler.api, project=name), replace(self.results.api, project=name))
        project.scheduler.post("connections", {"name": "mock", "url": mock.url, "concurrency": 10_000})
        return project


@contextmanager
def stores(folder: Path, password: str) -> Iterator[dict[str, str]]:
    jars = ROOT / "deploy/standalone/target/quarkus-app"
    classes = os.pathsep.join(f"{jars}/{part}/*" for part in ("app", "lib/main", "lib/boot"))
    command = [JAVA, QUICK_COMPILER, "-cp", classes, str(ROOT / "bench/Stores.java"), str(folder), password]
    log, pipe = folder / "stores.log", subprocess.PIPE
    with log.open("w") as errors, subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, text=True) as java:
        lines = itertools.takewhile(str.strip, java.stdout or [])
        settings = dict(line.strip().split("=", 1) for line in lines)
        if "QUARKUS_DATASOURCE_PASSWORD" not in settings:
            sys.exit(f"Kafka and PostgreSQL did not start: {log.read_text()[-3000:]}")
        try:
            yield settings
        finally:
            java.communicate()
