"""Inspect: a task with its own model client and `model_graded_qa`, logged to an .eval file as by default."""

# The peer is installed apart from the project.
# mypy: disable-error-code="import-not-found, misc"
import json
from typing import Any

from job import JOB, MOCK, RULES, Messages, as_text, converse, report

# isort: split
import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import Score, accuracy, model_graded_qa, scorer
from inspect_ai.solver import solver

ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}
MODELS = {
    name: get_model(
        f"openai-api/mock/{name}",
        base_url=MOCK,
        api_key="mock",
        config=GenerateConfig(max_connections=JOB["concurrency"]),
    )
    for name in {"conversations": ["customer", "agent", "judge"], "judge": ["judge"], "rules": []}[JOB["kind"]]
}


async def chat(model: str, messages: Messages) -> str:
    output = await MODELS[model].generate([ROLES[each["role"]](content=each["content"]) for each in messages])
    return str(output.completion)


@solver
def conversation() -> Any:
    async def solve(state: Any, generate: Any) -> Any:
        state.output = ModelOutput.from_content("agent", as_text(await converse(state.input_text, chat)))
        return state

    return solve


@solver
def recorded() -> Any:
    async def solve(state: Any, generate: Any) -> Any:
        state.output = ModelOutput.from_content("agent", state.input_text)
        return state

    return solve


@scorer(metrics=[accuracy()])
def rules() -> Any:
    """One scorer for all five, which is quicker than one for each."""

    async def score(state: Any, target: Any) -> Any:
        calls = json.loads(state.input_text)
        broken = [name for name, holds in RULES.items() if not holds(calls)]
        return Score(value=not broken, explanation=", ".join(broken))

    return score


def judge() -> Any:
    return model_graded_qa(
        model=MODELS["judge"],
        template="{answer}\n\nCriterion: {criterion}\n\n{instructions}",
        instructions='Answer in JSON, with "pass" and "reason".',
        grade_pattern=r'"pass":\s*(true|false)',
    )


def main() -> None:
    inputs: dict[str, Any] = {"conversations": str, "judge": as_text, "rules": json.dumps}
    task = inspect_ai.Task(
        dataset=[Sample(input=inputs[JOB["kind"]](case), target=JOB["criterion"]) for case in JOB["cases"]],
        solver=conversation() if JOB["kind"] == "conversations" else recorded(),
        scorer=rules() if JOB["kind"] == "rules" else judge(),
    )
    # The live view's database and the control socket serve only a person who is watching.
    (log,) = inspect_ai.eval(
        task, model=None, display="none", max_samples=JOB["concurrency"], log_realtime=False, ctl_server=False
    )
    if log.status != "success":
        raise RuntimeError(log.error)
    report(round(log.results.scores[0].metrics["accuracy"].value * log.results.completed_samples))


main()
