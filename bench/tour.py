"""What everything.py does in a project, in order. Earlier steps make what later ones read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import inputs
from harness import Api, Mock, json_lines
from ours import CRITERIA, JUDGE
from workloads import RULES


@dataclass(frozen=True)
class Tour:
    """`command`, `request` and `page` are timed, and name their step by its words before `known` fills them in."""

    size: int
    mock: Mock
    api: Api
    folder: Path
    known: dict[str, Any]
    command: Callable[..., Any]
    request: Callable[..., Any]
    page: Callable[[str], None]

    def walk(self) -> None:
        self.write_files()
        self.without_a_platform()
        self.settings()
        self.definitions()
        self.batches()
        self.recorded_runs()
        self.results()
        self.screenshots()
        self.pages()
        self.removals()

    def write_files(self) -> None:
        labelled = (
            inputs.recorded_run(f"r{order}", "c", [{"tool": "refund", "args": {"order": order}}])
            | {"recorded": {"labels": {"polite": order % 2 == 0}}}
            for order in range(70 * self.size)
        )
        files = {
            "suite.yaml": inputs.suite_text(self.size),
            "state.json": json_lines([inputs.large_state(self.size)]),
            "rules.json": json_lines([{"name": "recorded", "rules": RULES}]),
            "criteria.json": json_lines([{"criteria": CRITERIA, "judge": JUDGE}]),
            "a.jsonl": inputs.recorded(self.size),
            "b.jsonl": inputs.recorded(self.size, shift=3),
            "long.jsonl": json_lines([inputs.long_run(self.size)]),
            "trace.json": json_lines([inputs.trace(self.size)]),
            "labelled.jsonl": json_lines(labelled),
        }
        for name, content in files.items():
            (self.folder / name).write_bytes(content)

    def without_a_platform(self) -> None:
        for command in ("init starter.yaml", "schema", "validate suite.yaml", "check rules.json trace.json"):
            self.command(command)
        self.command("check rules.json long.jsonl")
        self.command("check rules.json a.jsonl --html report.html --markdown report.md")
        self.command("compare a.jsonl b.jsonl --rules rules.json")
        self.command("fixture case long.jsonl --add-to suite.yaml")
        (self.folder / "suite.yaml").write_bytes(inputs.suite_text(self.size))

    def settings(self) -> None:
        self.known.update({"mock": self.mock.url, "other": f"other-{self.size}"})
        for number in range(inputs.ROWS * self.size):
            self.api.post("connections", {"name": f"spare-{number}", "url": self.mock.url})
            self.api.post("prices", {"model": f"spare-{number}/*", "input": 1, "output": 2})
            self.api.post("keys", {"role": "viewer"})
            self.api.post("members", {"email": f"member{number}@example.com", "role": "viewer"})
            self.api.post("suites", inputs.suite(1, f"set-{number}") | {"cases": [{"says": ["Hello."]}]})
        for command in ("connection add mock --url {mock}", "price add mock/* --input 1 --output 2", "attach"):
            self.command(command)
        for command in ("project add {other}", "project set {other} --mask", "project remove {other}"):
            self.command(command)
        for noun in ("connection", "key", "project", "price"):
            self.command(f"{noun} list")
        self.known["key"] = self.command("key add ci --role viewer")["id"]
        self.command("key remove {key}")
        self.command("connection test mock --model agent")
        self.request("POST connections", {"name": "spare", "url": self.mock.url})
        self.request("POST connections/mock/test", {"model": "agent"})
        self.request("POST prices", {"model": "spare/*", "input": 1, "output": 2})
        self.request("POST projects", {"name": self.known["other"]})
        self.request("POST projects/{other}", {"mask": True})
        self.request("POST retention", {"keep": "900d"})
        hook = {"name": "hook", "kind": "webhook", "url": f"{self.mock.url}/hook"}
        self.known["key"] = self.request("POST keys", {"role": "viewer"})["id"]
        self.known["member"] = self.request("POST members", {"email": "new@example.com", "role": "viewer"})["id"]
        self.known["hook"] = self.request("POST destinations", hook)["id"]
        self.request("POST destinations/{hook}", {"events": ["drift"]})
        self.request("POST destinations/{hook}/test")
        self.get("me projects keys members connections prices audit retention destinations destinations/deliveries")

    def definitions(self) -> None:
        text = inputs.suite_text(self.size)
        self.command("push rules.json")
        self.command("push suite.yaml")
        self.request("POST suites/references", text)
        self.known["old"] = self.request("POST suites", inputs.suite_text(self.size, "Return"))["version"]
        edited = self.api.get("suites/shop/source")["suite"]
        edited["cases"][-1]["says"] = ["Hello."]
        self.request("PUT suites/shop", {"base": self.known["old"], "suite": edited})
        self.known["new"] = self.api.post("suites", text)["version"]
        self.request("POST suites/shop/pause")
        self.request("POST suites/shop/resume")
        self.get("suites suites/shop suites/{new}/changes?since={old}")
        self.get(" ".join(f"suites/shop/{part}" for part in ("files", "versions", "source", "readiness")))
        saved = self.request("POST criteria", {"name": "tone", "criteria": inputs.criteria(self.size)})
        self.request("PUT criteria/tone", {"base": saved["version"], "criteria": inputs.criteria(self.size)[1:]})
        self.get("criteria criteria/tone criteria/tone/versions")
        self.command("import --threads a.jsonl --tag old")
        self.request("POST threads", (self.folder / "long.jsonl").read_bytes())
        self.get("threads threads?q=parcel threads/long")

    def batches(self) -> None:
        self.known["a"] = self.command("run suite.yaml --label a --junit junit.xml --save saved.jsonl")["batch"]
        self.command("run state.json")
        self.command("run suite.yaml --estimate")
        self.command("validate suite.yaml --probe --case case?10")
        self.request("POST batches/plan", {"suite": "shop"})
        self.known["b"] = self.request("POST batches", {"suite": "shop", "label": "b"})["id"]
        self.api.await_batch(self.known["b"])
        self.known["cancelled"] = self.api.post("batches", {"suite": "shop"})["id"]
        self.request("POST batches/{cancelled}/cancel")
        self.api.await_batch(self.known["cancelled"])
        self.command("compare a b")
        self.get("batches batches/{a} reports reports/{a} reports/{a}/progress reports/{a}/runs")
        self.get("comparisons?a={a}&b={b}")

    def recorded_runs(self) -> None:
        self.command("import a.jsonl --suite recorded")
        imported = self.request("POST imports?suite=recorded", (self.folder / "long.jsonl").read_bytes())["batch"]
        self.api.await_batch(imported)
        self.known["long"] = self.api.get(f"reports/{imported}")["runs"][0]["id"]
        self.command("backtest rules.json --suite recorded")
        self.api.await_batch(self.request("POST backtests", {"suite": "recorded", "like": imported})["id"])
        self.command("fixture save {long} fixture.json")
        self.request("POST suites/shop/cases", {"run": self.request("GET runs/{long}"), "name": "regression"})
        self.get("runs/{long}/story")
        transcript = inputs.long_run(self.size)["messages"]
        self.request("POST evaluate", {"transcript": transcript, "rubric": CRITERIA, "judge": JUDGE})
        self.request("POST otlp/v1/traces", inputs.trace(self.size))
        self.command("judge test labelled.jsonl --criteria criteria.json")

    def results(self) -> None:
        runs = self.api.get(f"reports/{self.known['a']}")["runs"][::2]
        labels = [{"run": run["id"], "criterion": "polite", "value": at % 3 > 0} for at, run in enumerate(runs)]
        (self.folder / "labels.jsonl").write_bytes(json_lines(labels))
        self.command("judge label labels.jsonl")
        self.request("POST labels", labels)
        self.command("judge calibration --suite shop")
        self.get("labels calibration?suite=shop review?suite=shop review?suite=shop&draw=1 alerts drift")
        self.get("results results/suites results?q=case results?sort=score.polite results?format=csv trends")

    def screenshots(self) -> None:
        approved = self.request(
            "POST screenshots/baselines", {"name": "cart", "image": inputs.screenshot(self.size, 1)}
        )
        other = self.api.post("screenshots/baselines", {"name": "till", "image": inputs.screenshot(self.size, 2)})
        self.known.update({"cart": approved["image"], "till": other["image"]})
        job = {"image": inputs.screenshot(self.size, 2), "baseline": "cart", "rubric": CRITERIA, "judge": JUDGE}
        self.request("POST screenshots", job)
        self.known["ticket"] = self.api.post("screenshots", job | {"wait": "0s"})["id"]
        self.get("screenshots/{ticket}?wait=1m screenshots screenshots/baselines")
        self.get("screenshots/images/{cart} screenshots/images/{cart}?against={till}")

    def pages(self) -> None:
        tabs = "connections keys members projects alerts prices retention audit"
        addresses = """
            sets sets/new sets/shop sets/shop/edit sets/shop/yaml sets/shop/versions criteria criteria/tone
            criteria/tone/versions batches batches/{a} results runs/{long} compare?a={a}&b={b} trends?suite=shop
            review?suite=shop alerts queue"""
        for address in [*addresses.split(), *(f"settings/{tab}" for tab in tabs.split())]:
            self.page(f"/{address}")

    def removals(self) -> None:
        self.command("connection remove spare-0")
        self.command("price remove spare-0/*")
        paths = """
            runs/{long} threads/long criteria/tone screenshots/baselines/cart keys/{key} members/{member}
            destinations/{hook} prices?model=spare/* connections/spare suites/shop projects/{project}"""
        for path in paths.split():
            self.request(f"DELETE {path}")

    def get(self, paths: str) -> None:
        for path in paths.split():
            self.request(f"GET {path}")
