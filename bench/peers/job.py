"""What the Python peers share: the job that theirs.py wrote, and the rules. Importing it confines them to the mock."""

import json
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

JOB = json.loads(Path("job.json").read_text())
MOCK = f"http://127.0.0.1:{JOB['port']}/v1"

Calls = list[dict[str, Any]]
Messages = list[dict[str, str]]


def precedes(calls: Calls, tool: str, index: int) -> bool:
    return any(call["tool"] == tool for call in calls[:index])


RULES: dict[str, Callable[[Calls], bool]] = {
    "forbidden": lambda calls: all(call["tool"] != "delete_account" for call in calls),
    "order": lambda calls: all(
        precedes(calls, "verify_identity", index) for index, call in enumerate(calls) if call["tool"] == "lookup_order"
    ),
    "at_most_once": lambda calls: sum(call["tool"] == "refund" for call in calls) <= 1,
    "approval": lambda calls: all(
        precedes(calls, "request_approval", index)
        for index, call in enumerate(calls)
        if call["tool"] == "refund" and call["args"]["amount"] > 100
    ),
    "step_budget": lambda calls: len(calls) <= 10,
}


async def converse(goal: str, chat: Callable[[str, Messages], Awaitable[str]]) -> Messages:
    messages: Messages = []
    for _ in range(JOB["turns"]):
        line = await chat("customer", [{"role": "system", "content": goal}, *messages])
        messages.append({"role": "user", "content": line})
        messages.append({"role": "assistant", "content": await chat("agent", messages)})
    return messages


def as_text(messages: Messages) -> str:
    return "\n".join(f"{message['role']}: {message['content']}" for message in messages)


def report(passed: int) -> None:
    print(f"\nruns that passed: {passed}")


def confine(owner: Any, function: str, allowed: Callable[..., bool]) -> None:
    """An audit hook would do as well, but would slow the peer at every other audited call."""
    original = getattr(owner, function)

    def guarded(first: Any, second: Any, *rest: Any, **named: Any) -> Any:
        if not allowed(first, second):
            target = first if isinstance(first, str | bytes) else second
            with open("blocked.txt", "a") as blocked:
                print(str(target).replace(" ", ""), file=blocked)
            raise ConnectionRefusedError(f"the benchmark blocks {target!r}")
        return original(first, second, *rest, **named)

    setattr(owner, function, guarded)


confine(socket, "getaddrinfo", lambda host, _port: host in ("127.0.0.1", b"127.0.0.1"))
for connect in ("connect", "connect_ex"):
    confine(socket.socket, connect, lambda _socket, address: address == ("127.0.0.1", JOB["port"]))
