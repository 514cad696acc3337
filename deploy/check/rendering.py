"""What Helm and Compose make of the deployment files."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
CHART = ROOT / "deploy/helm"
COMPOSE = ROOT / "deploy/compose"
TOOLS = ROOT / "target/deploy/tools/bin"


class Refused(Exception):
    pass


def run(*command: object, given: str = "", env: dict[str, str] | None = None) -> str:
    done = subprocess.run([str(word) for word in command], input=given, env=env, capture_output=True, text=True)
    if done.returncode != 0:
        raise Refused(f"{command[0]} ended with {done.returncode}: {done.stderr}{done.stdout}")
    return done.stdout


def chart(values: dict[str, Any]) -> list[Any]:
    """The objects for the example's values, with these over them."""
    arguments = ["template", "rehearse", CHART, "-f", CHART / "example.yaml", "-f", "-"]
    return [each for each in yaml.safe_load_all(run(TOOLS / "helm", *arguments, given=json.dumps(values))) if each]


def of_kind(objects: list[Any], kind: str) -> dict[str, Any]:
    """Their specs, by component."""
    return {
        each["metadata"]["labels"]["app.kubernetes.io/component"]: each["spec"]
        for each in objects
        if each["kind"] == kind
    }


def compose(variables: dict[str, str]) -> Any:
    """The services after a new `init`, with these variables over its own."""
    with tempfile.TemporaryDirectory() as folder:
        run(COMPOSE / "init", f"{folder}/env")
        arguments = ["-f", COMPOSE / "compose.yaml", "--env-file", f"{folder}/env", "config", "--format", "json"]
        return json.loads(run(TOOLS / "docker-compose", *arguments, env=variables))["services"]


def routes() -> dict[str, str]:
    lines = (CHART / "routes.conf").read_text().splitlines()
    return dict(line.removesuffix(";").split() for line in lines if not line.startswith("#"))
