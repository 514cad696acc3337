"""Stands in for a container host: names, addresses, and processes with no powers and a read-only root."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from rendering import run

USER = 10001
JAVA_HOME = Path(os.environ["JAVA_HOME"])


def wait_until(condition: Callable[[], object], what: str, seconds: float = 420) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(0.5)


def listens(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class Machine:
    """Needs network, mount and process namespaces of its own, whose end also ends all that it started."""

    def __init__(self, folder: Path, hosts: dict[str, str]) -> None:
        if os.getppid() != 1 or run("ip", "-brief", "link", "show", "up"):
            raise RuntimeError("Start this with .ci/deploy topology, which gives it namespaces of its own.")
        self.folder = folder
        run("ip", "link", "set", "lo", "up")
        self.overlay("hosts", "".join(f"{address} {names}\n" for address, names in hosts.items()))
        self.overlay("passwd", f"root:x:0:0::/root:/bin/sh\nrehearse:x:{USER}:{USER}::/tmp:/bin/sh\n")
        self.start_name_server()

    def overlay(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
        run("mount", "--bind", self.folder / name, f"/etc/{name}")

    def start_name_server(self) -> None:
        """At the address of Docker's."""
        options = ["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--bind-interfaces"]
        subprocess.Popen(["dnsmasq", *options, "--listen-address=127.0.0.11"], stderr=subprocess.DEVNULL)

    def volume(self, name: str, files: dict[str, str]) -> Path:
        folder = self.folder / name
        folder.mkdir(parents=True)
        for file, text in files.items():
            (folder / file).write_text(text)
            (folder / file).chmod(0o600)
        for path in [folder, *folder.iterdir()]:
            os.chown(path, USER, USER)
        return folder

    def contain(
        self, name: str, command: list[str], env: dict[str, str], sees: dict[str, Path], writes: dict[str, Path]
    ) -> subprocess.Popen[bytes]:
        """Its output goes to NAME.log."""
        system = {path: Path(path) for path in ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/sys")}
        mounts = ["--dev", "/dev", "--bind", "/proc", "/proc"]
        for kind, paths in ("--ro-bind", system | {"/java": JAVA_HOME} | sees), ("--bind", writes):
            for target, source in paths.items():
                mounts += ["--dir", str(Path(target).parent), kind, str(source), target]
        powerless = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups", "--bounding-set=-all"]
        with (self.folder / f"{name}.log").open("ab") as log:
            shutil.chown(log.name, USER)
            return subprocess.Popen(
                ["bwrap", *mounts, "--remount-ro", "/", "--chdir", "/", *powerless, "--inh-caps=-all", *command],
                env=env | {"PATH": "/java/bin:/usr/sbin:/usr/bin"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
