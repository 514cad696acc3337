"""Runs a workload on a peer. Each function gives seconds from the process's start to its exit, or raises TooSlow."""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Mock, free_port
from workloads import CRITERION, TURNS, Workload

DRIVERS = Path(__file__).resolve().parent / "peers"
CACHE = Path(os.environ.get("PEERS_DIR", Path(tempfile.gettempdir(), "rehearse-peers")))
NODE_PEERS = ["promptfoo", "scenario"]
# docs/performance.md says how these were chosen. The variable CONCURRENCY tries another.
CONCURRENCY = {
    "inspect": {"conversations": 32, "slow-models": 250, "judge": 32, "rules": 32},
    "deepeval": {"conversations": 64, "slow-models": 2000, "judge": 64, "rules": 1},
}
PEERS = [*NODE_PEERS, *CONCURRENCY]


class TooSlow(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


def run_node(peer: str, workload: Workload, baseline: Path, limit: float) -> float:
    """The baseline's own runner starts a mock, and checks the calls and verdicts."""
    settings = {"MOCK_PORT": str(free_port()), "TIMEOUT_S": str(math.ceil(limit)), "PEERS_DIR": str(CACHE)}
    command = [str(baseline / "peers"), peer, workload.name, str(workload.runs)]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    if "timed out" in done.stderr:
        raise TooSlow(math.ceil(limit))
    if done.returncode != 0:
        raise RuntimeError(f"{peer} on {workload.name}: {done.stderr}")
    return float(json.loads(done.stdout)["wall_s"])


def run_python(peer: str, workload: Workload, mock: Mock, limit: float) -> float:
    """In an empty folder, which is also its home, and with none of the caller's keys or settings."""
    python = install(peer)
    concurrency = int(os.environ.get("CONCURRENCY", CONCURRENCY[peer].get(workload.name, 1)))
    job = {
        "kind": workload.kind,
        "cases": workload.cases(),
        "concurrency": min(concurrency, workload.runs),
        "turns": TURNS,
        "criterion": CRITERION,
        "port": mock.port,
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.json").write_text(json.dumps(job))
        log = Path(folder, "peer.log")
        env = {"HOME": folder, "TMPDIR": folder, "NO_COLOR": "1"}
        mock.reset()
        with log.open("w") as output:
            start = time.perf_counter()
            command = [python, DRIVERS / f"{peer}_driver.py"]
            try:
                subprocess.run(command, cwd=folder, env=env, stdout=output, stderr=output, timeout=limit, check=False)
            except subprocess.TimeoutExpired:
                raise TooSlow(limit) from None
            seconds = time.perf_counter() - start
        passed = re.search(r"^runs that passed: (\d+)$", log.read_text(), re.MULTILINE)
        if not passed:
            raise RuntimeError(f"{peer} on {workload.name}: {log.read_text()[-3000:]}")
        for blocked in Path(folder).glob("blocked.txt"):
            print(f"{peer} was kept from reaching {set(blocked.read_text().split())}", file=sys.stderr)
    workload.verify(peer, mock.stats()["calls"], int(passed[1]))
    return seconds


def install(peer: str) -> Path:
    """Returns the Python that has it."""
    venv, requirements = CACHE / peer, DRIVERS / f"{peer}-requirements.txt"
    stamp = venv / "installed"
    if not stamp.exists() or stamp.read_text() != requirements.read_text():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/python", "-m", "pip", "install", "-q", "-r", requirements], check=True)
        stamp.write_text(requirements.read_text())
    return venv / "bin/python"
