"""A PostgreSQL and a Kafka that take nothing but TLS and a password."""

import shlex
from pathlib import Path

from machine import Machine
from rendering import ROOT, run


def certify(folder: Path, host: str) -> tuple[str, dict[str, str]]:
    """A new authority's certificate, and the host's files."""
    new = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    ca, ca_key, certificate, key = (folder / f"{host}.{kind}" for kind in ("ca", "ca-key", "crt", "key"))
    run(*new, "-subj", "/CN=authority", "-out", ca, "-keyout", ca_key)
    names = ["-subj", f"/CN={host}", "-addext", f"subjectAltName=DNS:{host}", "-addext", "basicConstraints=CA:false"]
    run(*new, *names, "-CA", ca, "-CAkey", ca_key, "-out", certificate, "-keyout", key)
    return ca.read_text(), {"server.pem": key.read_text() + certificate.read_text()}


def start_postgres(machine: Machine, host: str, password: str) -> str:
    """Returns its authority. The user owns the database, and is no superuser."""
    authority, files = certify(machine.folder, host)
    files["hba"] = "hostssl rehearse rehearse all scram-sha-256\n"
    files["setup.sql"] = f"create user rehearse password '{password}'\ncreate database rehearse owner rehearse\n"
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    script = f"""
        {programs}/initdb --no-sync -E UTF8 -U postgres /tmp/data
        {programs}/postgres --single -D /tmp/data postgres </tmp/setup.sql
        exec {programs}/postgres -D /tmp/data -h {host} -k /tmp -N 200 -c hba_file=/tmp/hba \\
            -c ssl=on -c ssl_cert_file=/tmp/server.pem -c ssl_key_file=/tmp/server.pem
    """
    writes = {"/tmp": machine.volume("postgres", files), "/dev/shm": machine.volume("postgres-memory", {})}
    machine.contain("postgres", ["sh", "-ec", script], {}, {}, writes)
    return authority


def start_kafka(machine: Machine, host: str, password: str) -> str:
    """Returns its authority. The broker is the one that the standalone carries."""
    authority, files = certify(machine.folder, host)
    module = "org.apache.kafka.common.security.scram.ScramLoginModule"
    files["ca.pem"] = authority
    files["broker.properties"] = f"""
        process.roles=broker,controller
        node.id=1
        listeners=BROKER://{host}:9093,CONTROLLER://localhost:9094
        listener.security.protocol.map=BROKER:SASL_SSL,CONTROLLER:PLAINTEXT
        inter.broker.listener.name=BROKER
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@localhost:9094
        sasl.enabled.mechanisms=SCRAM-SHA-512
        sasl.mechanism.inter.broker.protocol=SCRAM-SHA-512
        listener.name.broker.scram-sha-512.sasl.jaas.config=\
            {module} required username="rehearse" password="{password}";
        ssl.keystore.type=PEM
        ssl.keystore.location=/tmp/server.pem
        ssl.truststore.type=PEM
        ssl.truststore.location=/tmp/ca.pem
        log.dirs=/tmp/data
        auto.create.topics.enable=false
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
    """
    java = "java -Xmx512m -XX:TieredStopAtLevel=1 -cp '/jars/main/*:/jars/boot/*'"
    user = shlex.quote(f"SCRAM-SHA-512=[name=rehearse,password={password}]")
    script = f"""
        {java} kafka.tools.StorageTool format -c /tmp/broker.properties -t rehearse --add-scram {user}
        exec {java} kafka.Kafka /tmp/broker.properties
    """
    jars = {"/jars": ROOT / "deploy/standalone/target/quarkus-app/lib"}
    machine.contain("kafka", ["sh", "-ec", script], {}, jars, {"/tmp": machine.volume("kafka", files)})
    return authority
