"""The embedded model."""

from dataclasses import replace

import pytest
from reasoning.llm_inputs import CAPITAL, SMALL_MODEL, run

from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.local import LocalModel
from reflect_ros.reasoning.llm.backends.request import LlmError
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.reasoner import Reasoner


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
