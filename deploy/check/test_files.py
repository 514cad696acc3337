"""Validates the chart, the compose file and the proxy's configuration, with no Docker or cluster."""

import shutil
from pathlib import Path
from typing import Any

import kubernetes_validate  # type: ignore[import-untyped]
import pytest
from cloudcoil.models.keda.v1alpha1 import ScaledObject
from cloudcoil.models.prometheus_operator.v1 import PodMonitor
from rendering import CHART, COMPOSE, TOOLS, Refused, chart, compose, of_kind, routes, run

CUSTOM: dict[str, Any] = {"ScaledObject": ScaledObject, "PodMonitor": PodMonitor}
EVERYTHING = {
    "image": {"pullSecrets": ["registry"]},
    "drainSeconds": 300,
    "extraEnv": [{"name": "REHEARSE_JUDGE_MODEL", "value": "work/judge"}],
    "services": {
        "judge": {"slots": 400, "javaOptions": "-Xmx1g", "podAnnotations": {"team": "ai"}},
        "sandbox": {"enabled": True, "nodeSelector": {"pool": "sandbox"}, "tolerations": [{"operator": "Exists"}]},
    },
    "networkPolicy": {"stores": [{"ipBlock": {"cidr": "10.1.0.0/16"}}], "extraEgress": [{"ports": [{"port": 4317}]}]},
    "keda": {"authenticationRef": "prometheus", "authModes": "bearer"},
}
LEAST = {
    "database": {"ca": {"secret": ""}},
    "kafka": {"protocol": "PLAINTEXT", "ca": {"secret": ""}},
    "ingress": {"enabled": False},
    "networkPolicy": {"ingressNamespaces": [], "monitoringNamespaces": []},
    "metrics": {"annotations": True, "podMonitor": {"enabled": False}},
    "keda": {"enabled": False},
}


@pytest.fixture(scope="module")
def everything() -> list[Any]:
    return chart(EVERYTHING)


def test_helm_lint_finds_nothing() -> None:
    run(TOOLS / "helm", "lint", "--strict", CHART, "-f", CHART / "example.yaml")


def test_nginx_takes_its_configuration(tmp_path: Path) -> None:
    shutil.copy(CHART / "routes.conf", tmp_path)
    run("/usr/sbin/nginx", "-t", "-p", tmp_path, "-e", "stderr", "-c", shutil.copy(COMPOSE / "nginx.conf", tmp_path))


@pytest.mark.parametrize("values", [EVERYTHING, LEAST], ids=["everything", "least"])
def test_every_object_fits_its_schema(values: dict[str, Any]) -> None:
    for each in chart(values):
        if each["kind"] in CUSTOM:
            CUSTOM[each["kind"]].model_validate(each, extra="forbid")
        else:
            kubernetes_validate.validate(each, "1.37", strict=True)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"publicUrl": "rehearse.example.com"}, "publicUrl"),
        ({"kafka": {"password": "plain text"}}, "password"),
        ({"services": {"judge": {"replica": 3}}}, "replica"),
        ({"keda": {"prometheusUrl": ""}}, "keda.prometheusUrl"),
        ({"networkPolicy": {"ingressNamespaces": []}}, "ingressNamespaces"),
        ({"networkPolicy": {"monitoringNamespaces": []}}, "monitoringNamespaces"),
    ],
)
def test_wrong_values_are_refused_by_name(values: dict[str, Any], cause: str) -> None:
    with pytest.raises(Refused, match=cause):
        chart(values)


def test_the_ingress_routes_the_table_and_has_no_catch_all(everything: list[Any]) -> None:
    paths = of_kind(everything, "Ingress")["ingress"]["rules"][0]["http"]["paths"]
    assert {each["path"]: each["backend"]["service"]["name"].removeprefix("rehearse-") for each in paths} == routes()
    assert [each["path"] for each in paths if each["pathType"] != "Prefix"] == ["/"]
    assert set(routes().values()) == set(of_kind(everything, "Service"))


def test_pods_outlast_their_drain_and_only_the_scheduler_has_the_admin_key(everything: list[Any]) -> None:
    for name, deployment in of_kind(everything, "Deployment").items():
        pod = deployment["template"]["spec"]
        variables = {each["name"]: each.get("value") for each in pod["containers"][0]["env"]}
        assert (variables["REHEARSE_DRAIN"], pod["terminationGracePeriodSeconds"]) == ("300s", 330)
        assert ("REHEARSE_ADMIN_KEY" in variables) == (name == "scheduler")
        assert variables["REHEARSE_JUDGE_MODEL"] == "work/judge"


def test_keda_scales_workers_by_their_slots_and_helm_leaves_their_number_alone(everything: list[Any]) -> None:
    scaled = of_kind(everything, "ScaledObject")
    thresholds = {name: each["triggers"][0]["metadata"]["threshold"] for name, each in scaled.items()}
    assert thresholds == {"simulation": "5000", "judge": "200", "sandbox": "2"}
    assert {name for name, each in of_kind(everything, "Deployment").items() if "replicas" not in each} == set(scaled)


def test_no_policy_lets_everyone_in() -> None:
    for policy in of_kind(chart(LEAST), "NetworkPolicy").values():
        assert all(rule["from"] for rule in policy.get("ingress", []))


def test_compose_publishes_only_the_proxy() -> None:
    services = compose({"COMPOSE_PROFILES": "kafka,postgres,sandbox"})
    assert set(services) == {*routes().values(), "proxy", "kafka", "postgres", "sandbox"}
    assert [name for name, each in services.items() if "ports" in each] == ["proxy"]
    assert {each["source"] for each in services["proxy"]["volumes"]} == {
        str(COMPOSE / "nginx.conf"),
        str(CHART / "routes.conf"),
    }


def test_compose_takes_external_stores() -> None:
    services = compose({"COMPOSE_PROFILES": "", "KAFKA_SERVERS": "kafka.example.com:9093"})
    assert set(services) == {*routes().values(), "proxy"}
    assert services["judge"]["environment"]["KAFKA_BOOTSTRAP_SERVERS"] == "kafka.example.com:9093"


@pytest.mark.parametrize(
    "secret",
    ["REHEARSE_ADMIN_KEY", "REHEARSE_SERVICE_KEY", "REHEARSE_ENCRYPTION_KEY", "DATABASE_PASSWORD", "KAFKA_PASSWORD"],
)
def test_compose_has_no_default_secret(secret: str) -> None:
    with pytest.raises(Refused, match=f"{secret}.*init"):
        compose({secret: ""})
