"""Real models: the embedded one, and one behind a real server on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from reasoning.llm_inputs import CAPITAL, run

from reflect_ros.model.files.weights import model_folder
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.local import LocalModel
from reflect_ros.reasoning.llm.backends.request import LlmError
from reflect_ros.reasoning.llm.backends.server import Server
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.reasoner import Reasoner

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_the_embedded_model_is_converted_and_keeps_to_a_schema():
    settings = LlmSettings(model=SMALL_MODEL, threads=1, timeout=300)
    model = LocalModel(settings)
    assert "Paris" in model.complete(CAPITAL).answer
    options = {"city": ("Paris", "Rome")}
    answer = Conversation(model, settings, 1).choose("test", "", CAPITAL.prompt, options)
    assert answer["city"] in options["city"]
    with pytest.raises(LlmError, match="cut off"):
        model.complete(replace(CAPITAL, prompt="Count on: " + "1, 2, 3, " * 9, max_tokens=8))


def test_a_model_that_cannot_be_loaded_leaves_the_evidence(tmp_path):
    (tmp_path / "openvino_model.xml").write_text("not a model")
    diagnosis = Reasoner(Settings(llm={"model": str(tmp_path)})).diagnose(run())
    assert diagnosis.failure.cause == "dropped"
    assert "could not be run here" in diagnosis.limits[0]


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
