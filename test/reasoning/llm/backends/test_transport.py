"""What goes to an LLM server and where, and what its replies can cost. All on loopback."""

import json
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from threading import Thread

import pytest
from reasoning.llm_inputs import run

from reflect_ros.messages.values import to_message
from reflect_ros.model.diagnosis import Author
from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.llm.backends.server import Server
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.recording.files import write_json

GOOD = "The apple slipped from the gripper at 00:15 and fell onto the table."
KEY = "made-up-key-1234"
NESTED = "[" * 100_000 + "]" * 100_000


def says(content=GOOD, tokens=90):
    choice = {"finish_reason": "stop", "message": {"content": content}}
    return json.dumps({"choices": [choice], "usage": {"prompt_tokens": tokens}})


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.heard.append({name.lower(): value for name, value in self.headers.items()})
        body = self.server.bodies.pop(0) if self.server.bodies else says()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", self.server.location)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.writelines([body.encode()] if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("REFLECT_LLM_KEY", KEY)
    with ExitStack() as stack:

        def start(*bodies, status=200, location=""):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Scripted))
            server.bodies, server.status, server.location = list(bodies), status, location
            server.heard, server.url = [], f"http://127.0.0.1:{server.server_port}"
            Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return server

        yield start


def settings(server, **llm):
    return Settings(llm={"base_url": f"{server.url}/v1", "retries": 0, **llm})


def diagnose(server, **llm):
    return Reasoner(settings(server, **llm)).diagnose(run())


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "http_proxy", "ALL_PROXY"])
def test_a_proxy_is_used_only_when_the_settings_name_it(serve, monkeypatch, variable):
    server, proxy = serve(), serve()
    for name in ("NO_PROXY", "no_proxy", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, proxy.url)
    assert diagnose(server).explanation == GOOD
    assert (len(server.heard), len(proxy.heard)) == (1, 0)
    assert diagnose(server, proxy_variable=variable).explanation == GOOD
    assert (len(server.heard), len(proxy.heard)) == (1, 1)


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_is_not_followed(serve, status):
    elsewhere = serve()
    diagnosis = diagnose(serve(status=status, location=f"{elsewhere.url}/v1/chat/completions"))
    assert elsewhere.heard == []
    assert "redirects are not followed" in diagnosis.limits[-1]


def test_nothing_of_the_environment_but_the_key_is_sent(serve, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret\nAuthorization: Bearer secret")
    server = serve()
    assert diagnose(server).explanation == GOOD
    (headers,) = server.heard
    assert headers["authorization"] == f"Bearer {KEY}"
    assert "secret" not in str(headers) and not any(name.startswith("x-") for name in headers)


RUBBISH = {
    "half a surrogate pair": says(f"{GOOD}\ud83d"),
    "a negative count": says(tokens=-1),
    "an infinite count": says(tokens=float("inf")),
    "a count past 32 bits": says(tokens=2**40),
    "a nested reply": NESTED,
    "a nested answer": says("[" * 1050),
    "repeated words": says(GOOD + " apple" * 20_000),
    "a few repeated words": says(GOOD + " apple" * 20),
    "a null character": says(f"{GOOD}\0"),
    "terminal codes": says(f"\x1b[2J{GOOD}"),
    "a list for text": says([GOOD]),
    "no choices": '{"choices": []}',
    "no text": [b"\xff\xfe\0"],
    "no end": repeat(b" " * 65536),
}


@pytest.mark.parametrize("name", RUBBISH)
def test_rubbish_costs_that_answer_alone(serve, tmp_path, name):
    diagnosis = diagnose(serve(RUBBISH[name]))
    assert (diagnosis.failure.cause, diagnosis.explained_by) == ("dropped", Author.EVIDENCE)
    assert "explanation was not used" in diagnosis.limits[-1]
    write_json(tmp_path / "result.json", diagnosis)
    assert (tmp_path / "result.json").stat().st_size < 10_000
    assert to_message(diagnosis).explanation == diagnosis.explanation

    options = {f"field {number}": ["yes", "no"] for number in range(6)}
    answer = dict.fromkeys(options, "yes")
    llm = settings(serve(RUBBISH[name], says(json.dumps(answer)))).llm
    conversation = Conversation(Server(llm), llm, 2)
    assert [conversation.choose("test", "", "", options) for _ in "ab"] == [None, answer]


@pytest.mark.parametrize("body", [NESTED, repeat(b"x" * 65536)], ids=["nested", "endless"])
def test_rubbish_in_an_error_leaves_the_diagnosis(serve, body):
    diagnosis = diagnose(serve(body, status=500))
    assert diagnosis.failure.cause == "dropped" and "status 500" in diagnosis.limits[-1]
