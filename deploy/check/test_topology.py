"""Runs the chart's pods as processes, behind compose's proxy, against stores with TLS. See docs/deploy.md."""

import json
import secrets
import shutil
import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pods
import pytest
import stores
from machine import JAVA_HOME, Machine, listens, wait_until
from pods import Pod
from rendering import CHART, COMPOSE, ROOT, chart, compose, of_kind, run
from web import Answer, call, serve

URL = "http://rehearse.example.com:8000"
DATABASE, BROKER = "postgres.example.com", "kafka.example.com"
NAMES = ["scheduler", "simulation", "simulation", "judge", "gpu-queue", "results", "sandbox"]
ADDRESSES = {f"127.0.1.{number}": name for number, name in enumerate(NAMES, 1)}
KEYS = ["admin-key", "service-key", "encryption-key", "database-password", "kafka-password"]
SECRET = {key: secrets.token_hex(32) for key in KEYS}
ADMIN = {"Authorization": f"Bearer {SECRET['admin-key']}"}
TILL = """
state: {refunds: 0}
tools: [{name: refund, patch: "{'refunds': state.refunds + 1}", result: {ok: true}}]
"""


@pytest.fixture(scope="module", autouse=True)
def cluster() -> list[Pod]:
    folder = ROOT / "target/deploy/topology"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    hosts = {"127.0.0.1": f"localhost {socket.gethostname()} rehearse.example.com {DATABASE} {BROKER}"}
    machine = Machine(folder, hosts | {address: f"{name} rehearse-{name}" for address, name in ADDRESSES.items()})
    secret = SECRET | {
        "database-ca": stores.start_postgres(machine, DATABASE, SECRET["database-password"]),
        "kafka-ca": stores.start_kafka(machine, BROKER, SECRET["kafka-password"]),
    }
    files = {"/proxy/nginx.conf": COMPOSE / "nginx.conf", "/proxy/routes.conf": CHART / "routes.conf"}
    nginx = [word.replace("/etc/nginx", "/proxy") for word in compose({})["proxy"]["entrypoint"]]
    machine.contain("proxy", nginx, {}, files, {"/tmp": machine.volume("proxy", {})})
    wait_until(lambda: listens(DATABASE, 5432) and listens(BROKER, 9093), "the stores", 150)

    objects = chart({"publicUrl": URL, "allowedHosts": ["127.0.0.1"], "services": {"sandbox": {"enabled": True}}})
    specs = {name: each["template"]["spec"] for name, each in of_kind(objects, "Deployment").items()}
    started = [pods.start(machine, name, specs[name], address, secret) for address, name in ADDRESSES.items()]
    for probe in "startupProbe", "livenessProbe", "readinessProbe":
        wait_until(lambda: all([pod.passes(probe) for pod in started]), probe)  # noqa: B023
    return started


def api(path: str, body: str | None = None) -> Answer:
    return call(f"{URL}/api/v1/{path}", None if body is None else body.encode(), ADMIN)


def connect(name: str, kind: str, reply: Callable[[Any], Any]) -> None:
    api("connections", json.dumps({"name": name, "kind": kind, "url": serve(reply), "secret": "sk-test"})).json()


def finished(batch: str) -> Any:
    wait_until(lambda: api(f"reports/{batch}/progress?wait=30s").json()["done"], "the batch", 180)
    return api(f"reports/{batch}").json()


def run_suite(folder: Path, suite: str) -> Any:
    (folder / "suite.yaml").write_text(suite)
    command = [JAVA_HOME / "bin/java", "-jar", ROOT / "clients/cli/target/rehearse-cli.jar"]
    env = {"REHEARSE_URL": URL, "REHEARSE_KEY": SECRET["admin-key"], "PATH": "/usr/bin"}
    return json.loads(run(*command, "run", folder / "suite.yaml", "--json", env=env))


def start_deployed_agent(name: str, trials: int, before_calls: Callable[[], object]) -> str:
    """Each turn calls a tool four times through the proxy, and so at both workers."""

    def turn(request: Any) -> Any:
        before_calls()
        assert request["tools"].startswith(URL)
        return {"answer": [call(f"{request['tools']}/refund", b"{}").json() for _ in range(4)]}

    connect(name, "http", turn)
    agent = {"connection": name, "body": {"text": "{{message}}", "tools": "{{tools_url}}"}}
    suite = f"""
name: {name}
trials: {trials}
agent: {json.dumps({"http": agent | {"reply": "body.answer", "calls": "tools"}})}
cases: [{{says: [hi], rules: [{{name: all four, expect: state.refunds == 4}}]}}]
"""
    api("suites", suite + TILL).json()
    return str(api("batches", json.dumps({"suite": name})).json()["id"])


def test_the_proxy_answers_each_listing_as_its_service_does(cluster: list[Pod]) -> None:
    for pod in cluster:
        direct = f"http://{pod.address}:8080"
        for path in call(f"{direct}/q/openapi?format=json").json()["paths"]:
            if path.startswith("/api") and "{" not in path:
                status = call(URL + path, headers=ADMIN).status
                assert status == call(direct + path, headers=ADMIN).status and status < 500, path


@pytest.mark.parametrize(
    "path",
    ["/q/metrics", "/internal/v1", "//q/health", "/%71/health", "/assets/../q/health", "/assets/%2E%2e/q/health"],
)
def test_the_proxy_keeps_private_paths_to_itself(path: str) -> None:
    answer = call(URL + path)
    assert (answer.status, b"Nothing is routed" in answer.body) == (404, True)


def test_a_person_signs_in_to_the_dashboard() -> None:
    assert call(f"{URL}/batches").headers["Location"].removeprefix(URL).startswith("/login")
    form = {"Origin": URL, "Content-Type": "application/x-www-form-urlencoded"}
    signed_in = call(f"{URL}/login", f"key={SECRET['admin-key']}".encode(), form)
    assert signed_in.headers["Location"] in ("/", f"{URL}/")
    browser = {"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0], "Sec-Fetch-Site": "same-origin"}
    for path in "/", "/batches", "/assets/app.js", "/api/v1/me", "/api/v1/reports":
        assert call(URL + path, headers=browser).status == 200, path


def test_the_command_plays_a_suite(tmp_path: Path) -> None:
    def model(request: Any) -> Any:
        refund = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
        asked = request["messages"][-1]["role"] == "user"
        message: Any = {"tool_calls": [refund]} if asked else {"content": "Done."}
        return {"choices": [{"message": {"role": "assistant"} | message, "finish_reason": "stop"}]}

    connect("mock", "openai", model)
    suite = """
name: shop
trials: 50
agent: {model: mock/agent}
cases: [{says: [hi], rules: [{name: once, expect: state.refunds == 1}]}]
"""
    assert run_suite(tmp_path, suite + TILL)["totals"]["passed"] == 50


def test_a_deployed_agent_calls_its_tools_through_the_proxy() -> None:
    assert finished(start_deployed_agent("bot", 20, lambda: None))["totals"]["passed"] == 20


def test_a_sandbox_worker_verifies_a_change(tmp_path: Path) -> None:
    (tmp_path / "price").write_text("wrong\n")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in ["init"], ["add", "."], [*author, "commit", "-m", "Start"]:
        run("git", "-C", tmp_path, *arguments)
    suite = """
name: coder
agent: {command: [sed, -i, s/wrong/right/, price]}
sandbox: {repo: ., verify: [{name: mended, run: grep right price}]}
cases: [{goal: Mend the price.}]
"""
    assert run_suite(tmp_path, suite)["totals"]["passed"] == 1


def test_a_large_upload_is_stored() -> None:
    runs = (json.dumps({"messages": [{"role": "user", "content": secrets.token_hex(50_000)}]}) for _ in range(600))
    assert api("imports", "\n".join(runs)).json()["added"] == 600


def test_an_upload_past_the_limit_is_refused_with_the_cause() -> None:
    refusal = api("imports", "x" * 70_000_000)
    assert (refusal.status, b"MB" in refusal.body) == (413, True)


def test_a_long_poll_is_held_to_its_end() -> None:
    released = threading.Event()
    batch = start_deployed_agent("slow", 1, released.wait)
    wait_until(lambda: api(f"reports/{batch}").status == 200, "the batch's start")
    start = time.monotonic()
    assert not api(f"reports/{batch}/progress?wait=30s").json()["done"]
    assert time.monotonic() - start > 29
    released.set()
    assert finished(batch)["totals"]["passed"] == 1


def test_each_worker_reports_the_backlog_that_keda_reads(cluster: list[Pod]) -> None:
    for pod in cluster:
        if pod.name in ("simulation", "judge", "sandbox"):
            metrics = call(f"http://{pod.address}:8080/q/metrics").body.decode()
            assert f'rehearse_jobs_backlog{{queue="{pod.name}"}}' in metrics


def test_a_stopping_worker_finishes_its_run_within_the_grace(cluster: list[Pod]) -> None:
    """Last, since it stops a worker. Had the run been played again, the other would be stopped too."""
    workers = [pod for pod in cluster if pod.name == "simulation"]

    def stop_the_holder() -> None:
        for pod in workers:
            if b'rehearse_jobs_running{queue="simulation"} 1' in call(f"http://{pod.address}:8080/q/metrics").body:
                stopped.append(pod)
                pod.terminate()
        time.sleep(3)

    stopped: list[Pod] = []
    assert finished(start_deployed_agent("stopping", 1, stop_the_holder))["totals"]["passed"] == 1
    [holder] = stopped
    holder.process.wait(holder.spec["terminationGracePeriodSeconds"])
