"""The client of an OpenAI-compatible server, scripted and real, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from reasoning.llm_inputs import CAPITAL, SMALL_MODEL, run
from reasoning.scripted_server import GOOD, KEY, fails, says

from reflect_ros.model.errors import InputError
from reflect_ros.model.files.weights import model_folder
from reflect_ros.model.files.yaml_file import validate
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.request import LlmError
from reflect_ros.reasoning.llm.backends.server import Server
from reflect_ros.reasoning.reasoner import Reasoner


def test_a_busy_server_is_asked_again(server):
    assert server.reasoner(fails(429), says(GOOD)).diagnose(run()).explanation == GOOD


def test_a_reasoning_model_gets_its_own_parameters(server):
    refusal = fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    assert server.reasoner(refusal, says(GOOD)).diagnose(run()).explanation == GOOD
    assert server.requests[1]["max_completion_tokens"] > 4000
    assert not {"max_tokens", "temperature"} & server.requests[1].keys()


def test_a_prompt_that_was_silently_cut_is_an_overflow(server):
    server.replies = [says(GOOD, read=2050)]
    with pytest.raises(LlmError, match="overflowed"):
        Server(LlmSettings(base_url=server.url)).complete(replace(CAPITAL, prompt="word " * 8000))


def test_an_address_may_hold_no_key():
    with pytest.raises(InputError, match="must hold no key") as refused:
        validate(Settings, {"llm": {"base_url": f"http://me:{KEY}@127.0.0.1/v1"}}, "cell.yaml")
    assert KEY not in str(refused.value)


def is_listening(port):
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def real_server(tmp_path):
    folder = str(model_folder(SMALL_MODEL))
    with socket.create_server(("127.0.0.1", 0)) as connection:
        port = connection.getsockname()[1]
    serve = ["serve", folder, "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    command = ["env", "HF_HUB_OFFLINE=1", sys.executable, "-m", "transformers.cli.transformers"]
    log = tmp_path / "server.log"
    with (
        log.open("w") as file,
        subprocess.Popen([*command, *serve], stdout=file, stderr=file, process_group=0) as process,
    ):
        try:
            while not is_listening(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield LlmSettings(base_url=f"http://127.0.0.1:{port}/v1", model=folder, timeout=300)
        finally:
            with suppress(ProcessLookupError):  # The model runs in a child of the server.
                os.killpg(process.pid, signal.SIGKILL)


def test_a_real_server_running_a_real_model(real_server):
    exchange = Server(real_server).complete(CAPITAL)
    assert "Paris" in exchange.answer
    assert exchange.prompt_tokens > exchange.answer_tokens > 0
    diagnosis = Reasoner(Settings(llm=real_server)).diagnose(run())
    assert diagnosis.failure.cause == "dropped"
    assert "apple" in diagnosis.explanation
    assert diagnosis.exchanges[0].answer
