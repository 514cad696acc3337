"""Measures what one worker holds, what more workers gain, and how they are shared. See docs/performance.md."""

import argparse
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from cluster import Cluster, wait_until
from harness import Mock, mock_model
from workloads import FILLER

SLOTS = 50
CALLS = 5


def suite(runs: int, says: list[str]) -> dict[str, Any]:
    """A model call for each line. The rule is checked by the judge service, which calls no model."""
    return {
        "name": "scale",
        "agent": {"model": "mock/agent"},
        "rules": [{"name": "brief", "max_steps": 10}],
        "cases": [{"name": f"c{run}", "vars": {"order": run}, "says": says} for run in range(runs)],
    }


def play(cluster: Cluster, mock: Mock, runs: int) -> float:
    """Seconds from the request that starts a batch until all its results are stored."""
    project = cluster.project(mock)
    version = project.push(suite(runs, ["Where is order {{vars.order}}?"] * CALLS))
    mock.reset()
    start = time.perf_counter()
    batch = project.start(version)
    project.finish(batch)
    seconds = time.perf_counter() - start
    project.verify(batch, runs)
    if mock.stats()["calls"]["agent"] != CALLS * runs:
        raise RuntimeError(f"expected {CALLS * runs} calls, got {mock.stats()}")
    return seconds


def warm_up(cluster: Cluster, baseline: Path, runs: int) -> None:
    # With a delay, the first worker to wake cannot take them all.
    with mock_model(baseline, 50) as mock:
        for _ in range(3):
            play(cluster, mock, runs)


def memory(cluster: Cluster, options: argparse.Namespace) -> None:
    runs = round(10_000 * options.scale)
    with mock_model(options.baseline, 20_000) as mock, cluster.workers(1, runs, options.java) as (worker,):
        project = cluster.project(mock)
        batch = project.start(project.push(suite(runs, [("Order {{vars.order}}. " + 5 * FILLER)[:5000]])))
        project.finish(batch)
        project.verify(batch, runs)
        waiting, megabytes = mock.stats()["peak_concurrent"], worker.peak_megabytes()
    met = verdict(waiting == runs and megabytes <= 1500)
    print(f"memory: {waiting} of {runs} waited at once and all passed, in {megabytes:.0f} MB. Goal 1,500: {met}")


def workers(cluster: Cluster, options: argparse.Namespace) -> None:
    runs = round(800 * options.scale)
    with mock_model(options.baseline, 1000) as mock, cluster.workers(4, SLOTS, options.java) as started:
        warm_up(cluster, options.baseline, runs)
        four = play(cluster, mock, runs)
        print(f"workers: 4 took {four:.2f} s, with {mock.stats()['peak_concurrent']} calls at once", flush=True)
        for worker in started[1:]:
            worker.stop()
        one = play(cluster, mock, runs)
        print(f"workers: 1 took {one:.2f} s, with {mock.stats()['peak_concurrent']} calls at once")
    print(f"workers: {one / four:.2f}x on {runs} runs. Goal 3.8x: {verdict(one / four >= 3.8)}")


def fairness(cluster: Cluster, options: argparse.Namespace) -> None:
    runs = round(10_000 * options.scale)
    with (
        mock_model(options.baseline, 30_000) as slow,
        mock_model(options.baseline) as quick,
        cluster.workers(1, SLOTS, options.java),
    ):
        warm_up(cluster, options.baseline, SLOTS)
        large, small = cluster.project(slow), cluster.project(quick)
        version = small.push(suite(5, ["Hello."]))
        crowd = large.start(large.push(suite(runs, ["Hello."])))
        wait_until(lambda: slow.stats()["peak_concurrent"] >= SLOTS, "the large batch to take the slots")
        time.sleep(1)
        start = time.perf_counter()
        batch = small.start(version)
        wait_until(lambda: quick.stats()["calls"]["agent"], "the small batch's first call")
        waited = time.perf_counter() - start
        small.finish(batch)
        finished = time.perf_counter() - start
        small.verify(batch, 5)
        held = slow.stats()["peak_concurrent"]
        large.scheduler.send("POST", f"batches/{crowd}/cancel")
        large.finish(crowd)
    print(
        f"fairness: behind {runs} runs that held {held} of {SLOTS} slots, the first call came after {waited:.2f} s, "
        f"and the last result after {finished:.2f} s. Goal 2 s: {verdict(waited <= 2)}"
    )


def verdict(met: bool) -> str:
    return "met" if met else "missed"


def main() -> None:
    parts = {part.__name__: part for part in (memory, workers, fairness)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the folder with mock-model.mjs")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of runs")
    parser.add_argument("--java", default="-Xmx1g", help="a simulation worker's JVM options, given as --java=...")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        cluster = Cluster(Path(folder), stack)
        for name in options.parts:
            parts[name](cluster, options)


if __name__ == "__main__":
    main()
