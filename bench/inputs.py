"""The inputs of everything.py. At size 1 they are usual ones, and each grows in step with the size."""

import json
import random
from typing import Any

from harness import json_lines
from ours import CRITERIA, JUDGE
from screenshots import page
from workloads import FILLER, RULES, trajectory

CASES = 200
ORDERS = 200
RECORDED_RUNS = 500
TURNS_OF_A_LONG_RUN = 30
ROWS = 10


def suite(size: int, name: str = "shop") -> dict[str, Any]:
    return {
        "name": name,
        "agent": {"model": "mock/agent", "prompt": f"You work in a shop.\n{FILLER}"},
        "judge": JUDGE,
        "schedule": {"every": "7d"},
        "rules": RULES[:1],
        "criteria": CRITERIA,
        "cases": [{"name": f"case {order}", "says": [f"Refund A-{order}, please."]} for order in range(CASES * size)],
    }


def large_state(size: int) -> dict[str, Any]:
    orders = {f"A-{order}": {"days": order % 30, "paid": 150} for order in range(ORDERS * size)}
    return suite(1, "stock") | {"state": {"orders": orders}, "cases": suite(1)["cases"][:50]}


def suite_text(size: int, greeting: str = "Refund") -> bytes:
    """As YAML, with a line for each case."""
    members = suite(size)
    cases = "".join(f"  - {json.dumps(case)}\n" for case in members.pop("cases")).replace("Refund", greeting)
    return ("".join(f"{key}: {json.dumps(value)}\n" for key, value in members.items()) + f"cases:\n{cases}").encode()


def turn(number: int, call: dict[str, Any]) -> list[dict[str, Any]]:
    function = {"name": call["tool"], "arguments": json.dumps(call["args"])}
    return [
        {"role": "user", "content": f"Line {number} about order {call['args']['order']}. {FILLER[:100]}"},
        {"role": "assistant", "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": f"c{number}", "content": '{"ok": true}'},
        {"role": "assistant", "content": f"Answer {number}. {FILLER[:200]}"},
    ]


def recorded_run(name: str, case: str, calls: list[dict[str, Any]]) -> dict[str, Any]:
    messages = [message for number, call in enumerate(calls) for message in turn(number, call)]
    return {"id": name, "case": case, "messages": messages}


def recorded(size: int, shift: int = 0) -> bytes:
    """With a shift, other cases break the rules."""
    orders = range(RECORDED_RUNS * size)
    return json_lines(recorded_run(f"r{order}", f"case {order}", trajectory(order + shift)) for order in orders)


def long_run(size: int, first_order: int = 0) -> dict[str, Any]:
    orders = range(first_order, first_order + TURNS_OF_A_LONG_RUN * size)
    return recorded_run("long", "long", [trajectory(order)[order % 8] for order in orders])


def trace(size: int, trace_id: str = "1" * 32) -> dict[str, Any]:
    """One long run as OTLP JSON: an agent's span, and a tool's span for each call."""

    def span(number: int, end: int, attributes: dict[str, str]) -> dict[str, Any]:
        return {
            "traceId": trace_id,
            "spanId": f"{number:016x}",
            "parentSpanId": f"{1:016x}" if number > 1 else "",
            "name": attributes["operation.name"],
            "startTimeUnixNano": str(10**18 + 10**7 * number),
            "endTimeUnixNano": str(10**18 + 10**7 * end + 10**6),
            "attributes": [
                {"key": f"gen_ai.{key}", "value": {"stringValue": text}} for key, text in attributes.items()
            ],
        }

    last = 1 + 10 * TURNS_OF_A_LONG_RUN * size
    call = {"operation.name": "execute_tool", "tool.name": "lookup_order", "tool.call.result": "{}"}
    tools = [span(at, at, call | {"tool.call.arguments": json.dumps({"order": at})}) for at in range(2, last + 1)]
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span(1, last, {"operation.name": "invoke_agent"}), *tools]}]}]}


def criteria(size: int) -> list[dict[str, str]]:
    return [CRITERIA[0] | {"name": f"polite_{number}"} for number in range(ROWS * size)]


def screenshot(size: int, seed: int) -> str:
    return page(1280, 720 * size, random.Random(seed))
