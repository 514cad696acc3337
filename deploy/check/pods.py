"""Starts a rendered Deployment's pod as the kubelet and its image would."""

import json
import os
import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from machine import Machine
from rendering import ROOT
from web import call

DOCKERFILE = (ROOT / "deploy/image/Dockerfile").read_text()


@dataclass
class Pod:
    name: str
    address: str
    spec: Any
    process: subprocess.Popen[bytes]

    def passes(self, probe: str) -> bool:
        assert self.process.poll() is None, f"{self.name} at {self.address} ended. Read its log."
        try:
            path = self.spec["containers"][0][probe]["httpGet"]["path"]
            return call(f"http://{self.address}:8080{path}").status == 200
        except OSError:
            return False

    def terminate(self) -> None:
        """Signals the entry point, which is bubblewrap's child."""
        pid = self.process.pid
        os.kill(int(Path(f"/proc/{pid}/task/{pid}/children").read_text()), signal.SIGTERM)


def image_environment(name: str) -> dict[str, str]:
    stages = DOCKERFILE if name == "sandbox" else DOCKERFILE.partition("AS sandbox")[0]
    return dict(pair.split("=", 1) for line in re.findall(r"^ENV (.*)", stages, re.M) for pair in line.split())


def environment(container: Any, address: str, secret: dict[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in container["env"]:
        match each:
            case {"value": value}:
                found[each["name"]] = re.sub(r"\$\((\w+)\)", lambda name: found[name[1]], value)
            case {"valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}:
                found[each["name"]] = address
            case {"valueFrom": {"secretKeyRef": {"key": key, "optional": optional}}} if key in secret or not optional:
                found[each["name"]] = secret[key]
    return found


def start(machine: Machine, name: str, spec: Any, address: str, secret: dict[str, str]) -> Pod:
    container = spec["containers"][0]
    label = f"{name}-{address}"
    sees = {"/app": ROOT / f"{name.replace('sandbox', 'simulation')}-service/target/quarkus-app"}
    writes: dict[str, Path] = {}
    volumes = {each["name"]: each for each in spec["volumes"]}
    for mount in container["volumeMounts"]:
        items = volumes[mount["name"]].get("secret", {}).get("items", [])
        folder = machine.volume(f"{label}/{mount['name']}", {each["path"]: secret[each["key"]] for each in items})
        (sees if mount.get("readOnly") else writes)[mount["mountPath"]] = folder
    # Pods share one network here, and have no control group from which Java could read their limit.
    memory = container["resources"]["limits"]["memory"].removesuffix("i")
    here = {"QUARKUS_HTTP_HOST": address, "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={memory} -XX:TieredStopAtLevel=1"}
    if name == "scheduler":
        # It calls itself, by default at 127.0.0.1.
        here["REHEARSE_SCHEDULER_URL"] = f"http://{address}:8080"
    command = json.loads(re.findall(r"^ENTRYPOINT (.*)", DOCKERFILE, re.M)[0])
    env = image_environment(name) | environment(container, address, secret) | here
    return Pod(name, address, spec, machine.contain(label, command, env, sees, writes))
