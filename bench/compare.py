"""Times Rehearse and its peers on the same work, in one run. See docs/performance.md."""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import ours
import theirs
from harness import mock_model, print_table
from workloads import WORKLOADS, Workload

PATIENCE = 1.5
LONGEST_SECONDS = 600
# The likely winner goes first, so that the others are stopped early. The order decides no result.
LIKELY_FASTEST = {"conversations": "promptfoo", "judge": "scenario", "rules": "scenario"}


def race(peers: list[str], run: Callable[[str, float], float], repeats: int) -> tuple[dict[str, str], float]:
    """Returns each peer's cell of the table, and the median of the fastest."""
    cells: dict[str, str] = {}
    finished: dict[str, float] = {}
    for peer in peers:
        try:
            finished[peer] = run(peer, PATIENCE * min(finished.values()) if finished else LONGEST_SECONDS)
            cells[peer] = f"{finished[peer]:.2f}"
        except theirs.TooSlow as stopped:
            cells[peer] = f"more than {stopped.seconds:.1f} s"
        print(f"  {peer}: {cells[peer]}", file=sys.stderr)
    if not finished:
        return cells, LONGEST_SECONDS
    fastest = min(finished, key=finished.__getitem__)
    times = [finished[fastest], *(run(fastest, LONGEST_SECONDS) for _ in range(repeats - 1))]
    print(f"  {fastest}: {listed(times)}", file=sys.stderr)
    finished[fastest] = statistics.median(times)
    cells[fastest] = f"{finished[fastest]:.2f}"
    # Its median may be above another's only time.
    return cells, min(finished.values())


def compare(workload: Workload, options: argparse.Namespace) -> dict[str, str]:
    """Returns a row, by heading."""
    with mock_model(options.baseline, workload.delay_ms) as mock:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            figures = ours.measure(workload, mock, Path(folder), options.repeats, options.warm_up)
        print(f"  Rehearse: {listed(figures.seconds)}", *figures.notes, sep="\n  ", file=sys.stderr)

        def run(peer: str, limit: float) -> float:
            if peer in theirs.NODE_PEERS:
                return theirs.run_node(peer, workload, options.baseline, limit)
            # A new mock, so that no call of a peer that was stopped is counted.
            with mock_model(options.baseline, workload.delay_ms) as fresh:
                return theirs.run_python(peer, workload, fresh, limit)

        in_order = sorted(options.peers, key=lambda peer: peer != LIKELY_FASTEST[workload.kind])
        cells, fastest = race(in_order, run, options.repeats)
    median = statistics.median(figures.seconds)
    row = {"runs": f"{workload.runs:,}", "Rehearse": f"{median:.2f}"} | {peer: cells[peer] for peer in options.peers}
    if options.peers:
        ratio = fastest / median
        row |= {"ratio": f"{ratio:.1f}x", "goal": f"{workload.goal}x, {'met' if ratio >= workload.goal else 'missed'}"}
    return row | {
        "first batch": listed(figures.warm_up[:1]),
        "from nothing": shown(figures.from_nothing, ".2f"),
        "CPU s a run": f"{figures.cpu_seconds:.6f}",
        "PostgreSQL bytes a run": shown(figures.postgres_bytes, ",.0f"),
        "Kafka bytes a run": shown(figures.kafka_bytes, ",.0f"),
    }


def listed(seconds: list[float]) -> str:
    return " ".join(f"{each:.2f}" for each in seconds)


def shown(figure: float | None, style: str) -> str:
    return "" if figure is None else format(figure, style)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the folder with `peers` and mock-model.mjs")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--peers", nargs="*", choices=theirs.PEERS, default=theirs.PEERS)
    parser.add_argument("--repeats", type=int, default=3, help="of Rehearse, and of the fastest peer")
    parser.add_argument("--warm-up", type=int, default=3, help="batches that the platform plays first")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of runs")
    options = parser.parse_args()
    rows = []
    try:
        for name in options.workloads:
            print(name, file=sys.stderr)
            workload = replace(WORKLOADS[name], runs=max(1, round(WORKLOADS[name].runs * options.scale)))
            rows.append({"workload": f"`{name}`"} | compare(workload, options))
    finally:
        print_table(rows)


if __name__ == "__main__":
    main()
