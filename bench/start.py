"""Times `rehearse up` from its start until it is ready, in one home. See docs/performance.md."""

import statistics
import tempfile
import time
from pathlib import Path

from harness import REHEARSE, environment, fetch, free_port, serving

STARTS = 5


def until_ready(home: Path) -> float:
    port, start = free_port(), time.perf_counter()
    with serving([REHEARSE, "up", "--port", str(port)], environment(home)):
        while not is_ready(port):
            time.sleep(0.02)
        return time.perf_counter() - start


def is_ready(port: int) -> bool:
    try:
        return bool(fetch(f"http://127.0.0.1:{port}/q/health/ready")["status"] == "UP")
    except OSError:
        return False


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        first, *later = (until_ready(Path(folder)) for _ in range(1 + STARTS))
    print(f"first {first:.2f} s, then a median of {statistics.median(later):.2f} s:", *(f"{s:.2f}" for s in later))


if __name__ == "__main__":
    main()
