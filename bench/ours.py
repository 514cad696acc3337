"""Runs a workload on Rehearse."""

import json
import statistics
import time
from dataclasses import dataclass, field
from pathlib import Path

from harness import REHEARSE, Api, Mock, environment, free_port, json_lines, platform_cpu_seconds, serving, timed
from workloads import CRITERION, RULES, TURNS, Workload, transcript

JUDGE = {"model": "mock/judge"}
CRITERIA = [{"name": "polite", "type": "boolean", "ask": CRITERION}]
CHECKS = {"name": "bench", "judge": JUDGE, "criteria": CRITERIA}
SUITE = CHECKS | {
    "agent": {"model": "mock/agent"},
    "customer": {"model": "mock/customer", "turns": TURNS},
    "cases": [{"file": "runs.jsonl", "goal": "{{vars.goal}}"}],
}


@dataclass
class Figures:
    """All but `seconds` and the CPU are left empty by a workload that needs no platform. Costs are for one run."""

    seconds: list[float]
    cpu_seconds: float
    postgres_bytes: float | None = None
    kafka_bytes: float | None = None
    warm_up: list[float] = field(default_factory=list)
    from_nothing: float | None = None
    notes: list[str] = field(default_factory=list)


def measure(workload: Workload, mock: Mock, folder: Path, repeats: int, warm_up: int) -> Figures:
    home, suite, runs = folder / "home", folder / "suite.json", folder / "runs.jsonl"
    member, definition, command = {
        "conversations": ("goal", SUITE, ["run", str(suite)]),
        "judge": ("messages", CHECKS, ["import", str(runs), "--suite", "bench"]),
        "rules": ("calls", {"rules": RULES}, ["check", str(suite), str(runs)]),
    }[workload.kind]
    suite.write_text(json.dumps(definition))

    def once() -> float:
        runs.write_bytes(json_lines({"id": f"r{order}", member: case} for order, case in enumerate(workload.cases())))
        mock.reset()
        seconds, report = timed(home, *command, status=int(workload.kind == "rules" and workload.runs >= 10))
        workload.verify("Rehearse", mock.stats()["calls"], report["totals"]["passed"])
        return seconds

    def repeated() -> Figures:
        before = platform_cpu_seconds(home)
        seconds = [once() for _ in range(repeats)]
        return Figures(seconds, (platform_cpu_seconds(home) - before) / (repeats * workload.runs))

    if workload.kind == "rules":
        return repeated()
    port = free_port()
    with serving([REHEARSE, "up", "--port", str(port)], environment(home)):
        concurrency = workload.runs if workload.delay_ms else 64
        timed(home, "connection", "add", "mock", "--url", mock.url, "--concurrency", str(concurrency))
        if workload.kind == "judge":
            timed(home, "push", str(suite))
        first = [once() for _ in range(warm_up)]
        before = stored_bytes(home)
        figures = repeated()
        figures.postgres_bytes, figures.kafka_bytes = (
            (now - then) / (repeats * workload.runs) for now, then in zip(stored_bytes(home), before, strict=True)
        )
        if workload.kind == "judge":
            figures.notes.append(single_evaluations(Api(port, (home / "admin.key").read_text())))
    figures.warm_up, figures.from_nothing = first, once()
    return figures


def stored_bytes(home: Path) -> tuple[int, int]:
    """PostgreSQL's tables and indexes, without its log, which it reuses. Then Kafka's topics."""

    def size(pattern: str) -> int:
        return sum(file.stat().st_size for file in home.glob(pattern))

    return size("postgres/base/[0-9]*/*"), size("kafka/*/*.log")


def single_evaluations(api: Api) -> str:
    """The mock answers at once, so all of this is time added to the model's."""
    times = []
    for order in range(300):
        body = json.dumps({"transcript": transcript(order), "rubric": CRITERIA, "judge": JUDGE}).encode()
        start = time.perf_counter()
        verdict = api.post("evaluate", body)
        times.append(1000 * (time.perf_counter() - start))
        if not verdict["success"] or verdict["judge"]["cached"]:
            raise RuntimeError(f"wrong verdict: {verdict}")
    return f"evaluate: median {statistics.median(times):.1f} ms, 95% {statistics.quantiles(times, n=20)[-1]:.1f} ms"
