"""The real SDKs against a loopback server that speaks each provider's wire format."""

import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel

from onrecord.language.model import ModelInterpreter
from tests.language.model.scripted import answer, move, proposed
from tests.rentals import kinds

TEXT, KEY = "pay back 35 on R-41", "sk-not-a-real-key"
GOOD = answer(TEXT, move("act", "pay_back", "R-41", amount="35"))
MODELS = ["openai-chat:local", "openai:gpt-6.1-sol", "anthropic:claude-sonnet-5-5"]


def chat_completion(request, refused):
    message = {"content": None, "refusal": "No."} if refused else {"content": GOOD}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    return {
        "id": "c1",
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [choice],
    }


def response(request, refused):
    part = (
        {"type": "refusal", "refusal": "No."}
        if refused
        else {"type": "output_text", "text": GOOD, "annotations": []}
    )
    output = {"id": "m1", "type": "message", "role": "assistant", "status": "completed", "content": [part]}
    return {
        "id": "r1",
        "object": "response",
        "created_at": 1,
        "model": request["model"],
        "status": "completed",
        "output": [output],
    }


def message(request, refused):
    calls = [
        {"type": "tool_use", "id": "t1", "name": tool["name"], "input": json.loads(GOOD)}
        for tool in request.get("tools", ())
    ]
    return {
        "id": "m1",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        # A refusal can come after text that looks complete.
        "content": calls or [{"type": "text", "text": GOOD}],
        "stop_reason": "refusal" if refused else "tool_use" if calls else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


FORMATS = {"/v1/chat/completions": chat_completion, "/v1/responses": response, "/v1/messages": message}


class Provider(BaseHTTPRequestHandler):
    """Answers each request as the server's `script` says: with a status, or "refused", "slow" or "html"."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        step = self.server.script.pop(0) if self.server.script else 200
        if step == "slow":
            self.server.closing.wait()
            return
        status = step if isinstance(step, int) else 200
        body = FORMATS[self.path.partition("?")[0]](request, step == "refused")
        if status != 200:
            body = {"type": "error", "error": {"type": "api_error", "message": f"{KEY} cannot {TEXT}"}}
        encoded = b"<html>" if step == "html" else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if step == "html" else "application/json")
        self.send_header("Content-Length", str(len(encoded)))
        self.end_headers()
        self.wfile.write(encoded)

    def log_message(self, *_):
        """Keeps the tests' output clean."""


@pytest.fixture
def provider(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    server.script, server.requests, server.closing = [], [], threading.Event()
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith(("OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("OPENAI_BASE_URL", f"{address}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", address)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    connect, strays = socket.socket.connect, []

    def only_to_the_mock(sock, target):
        if target != server.server_address:
            strays.append(target)
            raise ConnectionRefusedError(target)
        return connect(sock, target)

    monkeypatch.setattr(socket.socket, "connect", only_to_the_mock)
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()
    assert strays == []


@pytest.mark.parametrize("name", MODELS)
async def test_one_request_reads_a_message(provider, chat_with, name):
    turn = await chat_with(name).say(TEXT)
    assert (proposed(turn), turn.model_calls, len(provider.requests)) == ({"paid_back": "35"}, 1, 1)
    assert '"enum": ["act",' in json.dumps(provider.requests[0])


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("failure", [401, 429, 500, "refused", "html"])
async def test_a_failure_is_not_retried_and_changes_nothing(provider, chat_with, caplog, name, failure):
    provider.script = [failure]
    turn = await chat_with(name).say(TEXT)
    assert (kinds(turn), turn.model_calls, len(provider.requests)) == (["not_understood"], 1, 1)
    assert (f"HTTP {failure}" if isinstance(failure, int) else "could not read") in caplog.text
    assert KEY not in caplog.text
    assert TEXT not in caplog.text


@pytest.mark.parametrize("name", MODELS)
async def test_a_provider_that_never_answers_is_given_up_on(provider, chat_with, caplog, name):
    provider.script = ["slow"]
    turn = await chat_with(ModelInterpreter(name, timeout=0.3)).say(TEXT)
    assert (kinds(turn), "TimeoutError" in caplog.text) == (["not_understood"], True)


async def test_a_chain_crosses_providers(provider, chat_with):
    provider.script = [429, 500]
    turn = await chat_with(MODELS).say(TEXT)
    assert (proposed(turn), turn.model_calls, len(provider.requests)) == ({"paid_back": "35"}, 3, 3)


async def test_anthropic_is_asked_to_cache_the_instructions_and_not_the_users_data(provider, chat_with):
    await chat_with(MODELS[-1]).say(TEXT)
    [request] = provider.requests
    assert "cache_control" in request["system"][-1]
    assert "cache_control" not in json.dumps(request["messages"])


async def test_a_model_without_structured_output_is_given_a_tool(provider, chat_with):
    model = AnthropicModel("claude-sonnet-5-5", profile={"supports_json_schema_output": False})
    assert proposed(await chat_with(model).say(TEXT)) == {"paid_back": "35"}
    assert [tool["name"] for tool in provider.requests[0]["tools"]] == ["reading"]


async def test_a_server_with_neither_is_asked_in_words_alone(provider, chat_with):
    model = OpenAIChatModel("local", profile={"supports_json_schema_output": False, "supports_tools": False})
    assert proposed(await chat_with(model).say(TEXT)) == {"paid_back": "35"}
    assert {"tools", "response_format"}.isdisjoint(provider.requests[0])
