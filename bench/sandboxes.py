"""Times a sandbox's set-up, and a whole run in it, on a repository made of the first files of a folder."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import REHEARSE, environment, free_port, serving, timed

TRIALS = 20
SUITE = """
agent: {command: [sh, -c, "echo changed >new.txt"]}
sandbox:
  repo: repo
  setup: ["mkdir node_modules && cd node_modules && seq 20000 | xargs touch"]
  verify: [test -f new.txt]
cases: [{goal: Add a file.}]
profiles: {bare: {}, served: {sandbox: {site: ., api: true}}}
"""


def make_repository(source: Path, count: int, repo: Path) -> None:
    files = sorted(path for path in source.rglob("*") if path.is_file() and path.stat().st_size < 8_000)[:count]
    if len(files) < count:
        raise SystemExit(f"{source} has only {len(files)} small files")
    for file in files:
        copy = repo / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    for command in ("init -q", "add -Af", "-c user.name=bench -c user.email=bench@localhost commit -qm files"):
        subprocess.run(["git", "-c", "gc.auto=0", *command.split()], cwd=repo, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--files", type=int, default=5000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home, suite, saved = folder / "home", folder / "suite.yaml", folder / "runs.jsonl"
        make_repository(options.source, options.files, folder / "repo")
        suite.write_text(SUITE)
        one_at_a_time = environment(home) | {"REHEARSE_SANDBOX_SLOTS": "1"}
        with serving([REHEARSE, "up", "--port", str(free_port())], one_at_a_time):
            print(f"first run, with its template: {timed(home, 'run', str(suite))[0]:.1f} s")
            for profile in ("bare", "served"):
                arguments = ("run", str(suite), "--profile", profile)
                one, _ = timed(home, *arguments)
                many, _ = timed(home, *arguments, "--trials", str(TRIALS + 1), "--save", str(saved))
                ready = [json.loads(line)["sandbox"]["ready_ms"] for line in saved.read_text().splitlines()]
                print(
                    f"{profile}: ready in {statistics.median(ready):.0f} ms (at most {max(ready)}); "
                    f"a command with one run {one:.2f} s, each further run {(many - one) / TRIALS:.2f} s"
                )


if __name__ == "__main__":
    main()
