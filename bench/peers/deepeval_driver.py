"""DeepEval: `evaluate` with `ConversationalGEval` or a custom metric. It saves its test run, as by default."""

# The peer is installed apart from the project.
# mypy: disable-error-code="import-not-found, misc"
import asyncio
import json
import os
from typing import Any

from job import JOB, MOCK, RULES, Messages, converse, report

os.environ |= {
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "DEEPEVAL_DISABLE_DOTENV": "1",
    "DEEPEVAL_DISABLE_TIMEOUTS": "1",
    "ERROR_REPORTING": "0",
}

# ruff: noqa: E402
import aiohttp
from deepeval import evaluate
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig
from deepeval.metrics import BaseMetric, ConversationalGEval
from deepeval.models import OpenAIModel
from deepeval.test_case import ConversationalTestCase, LLMTestCase, MultiTurnParams, Turn
from openai import DefaultAsyncHttpxClient

# Its HTTP client costs more for each call with more connections.
MOST_JUDGED = 250


class Rules(BaseMetric):
    """One metric for all five, which is quicker than one for each."""

    threshold = 1

    def measure(self, test_case: Any, *arguments: Any, **named: Any) -> float:
        calls = json.loads(test_case.actual_output)
        broken = [name for name, holds in RULES.items() if not holds(calls)]
        self.success, self.score, self.reason = not broken, float(not broken), ", ".join(broken)
        return self.score

    async def a_measure(self, test_case: Any, *arguments: Any, **named: Any) -> float:
        return self.measure(test_case)

    def is_successful(self) -> bool:
        return self.success


async def conversations() -> list[Messages]:
    """Its simulator needs JSON from the customer's model, and asks it when to stop, so a plain client plays them."""
    slots = asyncio.Semaphore(JOB["concurrency"])
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), raise_for_status=True) as session:

        async def chat(model: str, messages: Messages) -> str:
            async with session.post(f"{MOCK}/chat/completions", json={"model": model, "messages": messages}) as answer:
                return str((await answer.json())["choices"][0]["message"]["content"])

        async def play(goal: str) -> Messages:
            async with slots:
                return await converse(goal, chat)

        return await asyncio.gather(*map(play, JOB["cases"]))


def judge() -> Any:
    # Without a client of its own, it makes one for each call. Given steps, it needs one call for a verdict.
    model = OpenAIModel("judge", api_key="mock", base_url=MOCK, async_http_client=DefaultAsyncHttpxClient())
    # The mock always scores 1, which is read as 1 of 10.
    return ConversationalGEval(
        name="polite",
        evaluation_params=[MultiTurnParams.CONTENT],
        evaluation_steps=[JOB["criterion"]],
        model=model,
        threshold=0.1,
    )


def main() -> None:
    if JOB["kind"] == "rules":
        cases = [LLMTestCase(input="A stored trajectory.", actual_output=json.dumps(calls)) for calls in JOB["cases"]]
    else:
        played = asyncio.run(conversations()) if JOB["kind"] == "conversations" else JOB["cases"]
        cases = [ConversationalTestCase(turns=[Turn(**message) for message in messages]) for messages in played]
    result = evaluate(
        cases,
        [Rules() if JOB["kind"] == "rules" else judge()],
        async_config=AsyncConfig(run_async=JOB["concurrency"] > 1, max_concurrent=min(JOB["concurrency"], MOST_JUDGED)),
        display_config=DisplayConfig(show_indicator=False, print_results=False, inspect_after_run=False),
        cache_config=CacheConfig(write_cache=False),
    )
    report(sum(each.success for each in result.test_results))


main()
