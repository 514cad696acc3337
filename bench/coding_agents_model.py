"""A scripted model for coding_agents.py. Through the shell tool that it is offered, it reads a file and fixes it."""

import json
from http.server import BaseHTTPRequestHandler
from typing import Any

Json = dict[str, Any]

KEY = "sk-the-real-key"
COMMANDS = ["cat total.js", "sed -i 's/price - count/price * count/' total.js", "git diff"]
# mini-swe-agent ends with this command, and not with a text.
SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
DONE = "The total now multiplies."
SHELL_ARGUMENT = {"bash": "command", "exec_command": "cmd"}


def next_call(request: Json) -> Json | None:
    text = json.dumps(request)
    commands = [*COMMANDS, SUBMIT] if SUBMIT in text else COMMANDS
    step = sum(f'"step_{index}"' in text for index in range(len(commands)))
    names = [tool.get("function", tool).get("name") for tool in request.get("tools", [])]
    shell = next((name for name in names if name in SHELL_ARGUMENT), None)
    if shell is None or step == len(commands):
        return None
    return {"id": f"step_{step}", "name": shell, "input": {SHELL_ARGUMENT[shell]: commands[step]}}


def chat(call: Json | None) -> tuple[Json, list[Any]]:
    message: Json = {"role": "assistant", "content": None if call else DONE}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["input"])}
        message["tool_calls"] = [{"index": 0, "id": call["id"], "type": "function", "function": function}]
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    whole = {"id": "c", "model": "scripted", "choices": [choice | {"message": message}], "usage": usage}
    return whole, [{"choices": [choice | {"delta": message}]}, {"choices": [], "usage": usage}, "[DONE]"]


def responses(call: Json | None) -> tuple[Json, list[Any]]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": DONE}]}
    if call:
        arguments = json.dumps(call["input"])
        item = {"type": "function_call", "call_id": call["id"], "name": call["name"], "arguments": arguments}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    whole = {"id": "r", "status": "completed", "output": [item], "usage": usage}
    return whole, [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": whole},
    ]


def messages(call: Json | None) -> tuple[Json, list[Any]]:
    block: Json = {"type": "tool_use", **call} if call else {"type": "text", "text": DONE}
    empty: Json = {"input": {}} if call else {"text": ""}
    delta = {"type": "text_delta", "text": DONE}
    if call:
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    begun = {"id": "m", "role": "assistant", "content": [], "usage": {"input_tokens": 100, "output_tokens": 20}}
    return begun | stop | {"content": [block]}, [
        {"type": "message_start", "message": begun},
        {"type": "content_block_start", "index": 0, "content_block": block | empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}},
        {"type": "message_stop"},
    ]


def server_sent(event: Any) -> str:
    if isinstance(event, str):
        return f"data: {event}\n\n"
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if KEY not in str(self.headers):
            self.send_error(401)
            return
        api = {"/v1/chat/completions": chat, "/v1/responses": responses, "/v1/messages": messages}[self.path]
        whole, events = api(next_call(request))
        body = ("".join(map(server_sent, events)) if request.get("stream") else json.dumps(whole)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *ignored: Any, **more: Any) -> None:
        """Keeps the benchmark's output to its table."""
