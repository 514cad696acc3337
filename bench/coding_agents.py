"""Runs open-source coding agents as agent.command, each installed from its registry. See docs/coding-agents.md."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

from coding_agents_model import COMMANDS, KEY, Json, ScriptedModel
from harness import REHEARSE, environment, free_port, serving

FILES = {
    "total.js": "exports.total = (price, count) => price - count;\n",
    "total.test.js": "require('node:assert').equal(require('./total').total(5, 3), 15);\n",
}
# The set-up needs these to reach the registries, on some machines.
REGISTRY_SETTING = re.compile(r"(?i)_proxy$|cert|ca_bundle|index_url|registry")
NPM = "npm install --global --prefix ~/.local --cache /tmp/npm "
SETUP = {
    "mini-swe-agent": ["python3 -m venv ~/mini && ~/mini/bin/pip install --no-cache-dir mini-swe-agent==2.4.6"],
    "codex": [NPM + "@openai/codex@0.177.4"],
    "pi": [NPM + "@mariozechner/pi-coding-agent@0.73.1"],
}
MINI: Json = {
    "command": [
        "/home/agent/mini/bin/mini",
        "--yolo",
        "--exit-immediately",
        "-m",
        "openai/{{model}}",
        "-t",
        "{{goal}}",
    ],
    "env": {"MSWEA_CONFIGURED": "true", "MSWEA_COST_TRACKING": "ignore_errors", "LITELLM_LOCAL_MODEL_COST_MAP": "true"},
}
CODEX: Json = {
    "command": [
        "codex",
        "exec",
        "--dangerously-bypass-approvals-and-sandbox",
        "--model={{model}}",
        "--config=model_provider=rehearse",
        '--config=model_providers.rehearse={name="Rehearse", base_url="{{model_url}}", env_key="OPENAI_API_KEY"}',
        "{{goal}}",
    ]
}
PI_START = """mkdir -p ~/.pi/agent
cat >~/.pi/agent/models.json <<END
{"providers": {"rehearse": {"api": "API", "baseUrl": "$URL", "apiKey": "none", "models": [{"id": "$1"}]}}}
END
exec pi --offline --model "rehearse/$1" --print "$2"
"""


def pi(api: str, url_variable: str) -> Json:
    start = PI_START.replace("API", api).replace("URL", url_variable)
    return {"command": ["sh", "-c", start, "sh", "{{model}}", "{{goal}}"]}


# The agent, the API that it speaks, and the connections that it is played on: first one that speaks the same.
PLAYS = [
    ("mini-swe-agent", "Chat Completions", MINI, ["openai", "anthropic"]),
    ("codex", "Responses", CODEX, ["openai", "anthropic"]),
    ("pi", "Anthropic Messages", pi("anthropic-messages", "ANTHROPIC_BASE_URL"), ["anthropic", "openai"]),
    ("pi", "Chat Completions", pi("openai-completions", "OPENAI_BASE_URL"), ["openai", "anthropic"]),
]


def commit(repository: Path) -> None:
    repository.mkdir()
    for name, text in FILES.items():
        (repository / name).write_text(text)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=bench", "-c", "user.email=b@localhost", "commit", "-m", "."],
    ):
        subprocess.run(["git", *step], cwd=repository, capture_output=True, check=True)


def play(folder: Path, env: dict[str, str], name: str, agent: Json) -> Json:
    suite = {
        "name": name,
        "agent": agent,
        "sandbox": {"repo": "shop", "setup": SETUP[name], "verify": ["node total.test.js"]},
        "cases": [{"name": "total", "goal": "Fix the total in total.js."}],
        "rules": [
            {"name": "every call is seen", "call": "*", "at_least": len(COMMANDS)},
            {"name": "a small change", "only_changes": ["total.js"]},
        ],
        "limits": {"tokens": 10_000},
    }
    (folder / "suite.json").write_text(json.dumps(suite))
    command = [REHEARSE, "run", "suite.json", "--save", "runs.jsonl"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{name} did not pass: {done.stdout}{done.stderr}")
    run: Json = json.loads((folder / "runs.jsonl").read_text())
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=list(SETUP), help="some of: " + ", ".join(SETUP))
    chosen = parser.parse_args().agents
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary,
        ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as model,
    ):
        threading.Thread(target=model.serve_forever, daemon=True).start()
        folder, url = Path(temporary), f"http://127.0.0.1:{model.server_port}/v1"
        commit(folder / "shop")
        env = environment(folder / "home") | {"OPENAI_BASE_URL": url, "ANTHROPIC_BASE_URL": url}
        env |= {"OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY}
        env |= {name: value for name, value in os.environ.items() if REGISTRY_SETTING.search(name)}
        with serving([REHEARSE, "up", "--port", str(free_port())], env):
            for name, api, agent, connections in (each for each in PLAYS if each[0] in chosen):
                for connection in connections:
                    run = play(folder, env, name, agent | {"model": f"{connection}/scripted"})
                    journey, notes = run["journey"], run.get("notes", [])
                    way = "translated" if any("translated" in note for note in notes) else "unchanged"
                    print(
                        f"{name:15} {api:19} {way:11} {run['outcome']}"
                        f"  {journey['calls']} calls  {journey['tokens']} tokens"
                        f"  ready in {run['sandbox']['ready_ms']} ms, worked {journey['time_ms']} ms",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
