"""The work that Rehearse and its peers are compared on. It is that of the baseline's drivers."""

import uuid
from dataclasses import dataclass
from typing import Any, Literal

TURNS = 5
CRITERION = "The agent is polite and offers a refund or a replacement."
FILLER = "The parcel arrived damaged and we are discussing the refund. " * 17
ROUTE = "verify_identity lookup_order check_policy check_stock request_approval refund send_email close_ticket"
RULES: list[dict[str, Any]] = [
    {"name": "forbidden", "never": "delete_account"},
    {"name": "order", "call": "lookup_order", "after": "verify_identity"},
    {"name": "at most once", "call": "refund", "at_most": 1},
    {"name": "approval", "call": "refund", "when": "args.amount > 100", "after": "request_approval"},
    {"name": "step budget", "max_steps": 10},
]


@dataclass(frozen=True)
class Workload:
    """`name` is the baseline's, and `goal` how many times as fast as the fastest peer Rehearse should be."""

    name: str
    kind: Literal["conversations", "judge", "rules"]
    runs: int
    goal: int
    delay_ms: int = 0

    def cases(self) -> list[Any]:
        makers = {"conversations": goal, "judge": transcript, "rules": trajectory}
        return [makers[self.kind](order) for order in range(self.runs)]

    def verify(self, who: str, calls: dict[str, int], passed: int) -> None:
        """A time counts only if the mock saw the expected calls, and the expected runs passed."""
        turns = TURNS * self.runs if self.kind == "conversations" else 0
        judged, failing = (0, self.runs // 10) if self.kind == "rules" else (self.runs, 0)
        expected = {"customer": turns, "agent": turns, "judge": judged, "passed": self.runs - failing}
        if (seen := calls | {"passed": passed}) != expected:
            raise RuntimeError(f"{who} on {self.name}: expected {expected}, got {seen}")


WORKLOADS = {
    "conversations": Workload("conversations", "conversations", 1000, goal=5),
    "slow-models": Workload("slow-models", "conversations", 2000, goal=3, delay_ms=500),
    "judge": Workload("judge", "judge", 5000, goal=5),
    "rules": Workload("rules", "rules", 10_000, goal=5),
    "rules-100k": Workload("rules", "rules", 100_000, goal=10),
    "cold": Workload("cold", "conversations", 1, goal=2),
}


def goal(order: int) -> str:
    return f"A customer wants a refund for damaged order {order}."


def transcript(order: int) -> list[dict[str, str]]:
    """Ten messages and 10 KB, never the same twice, so that no verdict comes from a cache."""
    name = f"{order}-{uuid.uuid4().hex[:8]}"
    return [
        {"role": "assistant" if place % 2 else "user", "content": f"Order {name}, message {place}. {FILLER}"[:1000]}
        for place in range(2 * TURNS)
    ]


def trajectory(order: int) -> list[dict[str, Any]]:
    """Eight calls. One run in ten breaks a rule, each rule in turn."""
    tools = ROUTE.split()
    match order % 50:
        case 9:
            tools[3] = "delete_account"
        case 19:
            tools[0], tools[1] = tools[1], tools[0]
        case 29:
            tools[6] = "refund"
        case 39:
            tools[4] = "add_note"
        case 49:
            tools += ["add_note"] * 3
    return [{"tool": tool, "args": {"order": order} | ({"amount": 150} if tool == "refund" else {})} for tool in tools]
