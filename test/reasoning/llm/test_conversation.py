"""A failed or rejected LLM call never costs the diagnosis."""

import socket

import pytest
from reasoning.llm_inputs import run
from reasoning.scripted_server import KEY, fails, says

from reflect_ros.model.diagnosis import Author, Verdict
from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.reasoner import Reasoner


@pytest.mark.parametrize(
    ("replies", "limit"),
    [
        ([says("The robot dropped the apple on the knife.")], '"knife" is not in the summary'),
        ([says("The robot dropped the apple at 03:00.")], "nothing was recorded at 03:00"),
        ([says("The robot dropped the apple at 00:05.")], "not 00:05"),
        ([says("The robot collided and dropped the apple.")], 'not bear out "collided"'),
        ([says("The robot successfully dropped the apple.")], "says that the task succeeded"),
        ([says("The robot dropped it.")], 'leaves out "apple"'),
        ([says("The apple was dropped, and the apple is inside the bowl.")], "which was not seen"),
        ([says("The robot dropped the apple", "length")], "llm.thinking_tokens"),
        ([says(None, "length")], "cut off"),
        ([says(None, refusal="No.")], "refused"),
        ([says("")], "empty"),
        ([fails(400, "context_length_exceeded")], "overflowed"),
        ([fails(400, "exceed_context_size_error")], "overflowed"),
        ([fails(401, f"Incorrect API key: {KEY}")], "REFLECT_LLM_KEY"),
        ([fails(500), fails(500)], "status 500"),
        ([(200, "hello")], "not a chat completion"),
        ([says(f"Your key is {KEY}")], "was not used"),
    ],
)
def test_a_bad_answer_leaves_the_rules_explanation(server, caplog, replies, limit):
    caplog.set_level("DEBUG")
    diagnosis = server.reasoner(*replies).diagnose(run())
    assert (diagnosis.failure.cause, diagnosis.explained_by) == ("dropped", Author.EVIDENCE)
    assert diagnosis.explanation.startswith("The robot dropped the apple at 00:15")
    assert len(diagnosis.correction) == 2
    assert limit in diagnosis.limits[-1]
    assert len(server.requests) == len(replies)
    assert KEY not in repr(diagnosis) + caplog.text


def test_a_silent_server_is_given_up_on(server):
    diagnosis = server.reasoner(timeout=0.3).diagnose(run())
    assert diagnosis.failure.cause == "dropped"
    assert "no answer within 0.3 s" in diagnosis.limits[-1]


def test_a_server_that_is_down_is_no_robot_failure():
    with socket.create_server(("127.0.0.1", 0)) as closed:
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
    reasoner = Reasoner(Settings(method="paper", llm={"base_url": url, "retries": 0}))
    diagnosis = reasoner.diagnose(run(mishap=""))
    assert diagnosis.verdict is Verdict.SUCCESS
    assert "The LLM is unavailable" in diagnosis.limits[0]
