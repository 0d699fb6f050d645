"""The LLM's correction."""

import pytest
from reasoning.llm_inputs import run
from reasoning.scripted_server import GOOD, says

from reflect_ros.reasoning.correction.planner import CorrectionPlanner


@pytest.mark.parametrize(
    ("proposal", "skills"),
    [
        ("1. Grab the apple\n2. Place the apple into the bowl", ["pick_up", "put_in"]),
        ("1. Place the apple into the bowl", ["ask_person"]),
        ("1. Grab the apple\n2. Slice the apple\n3. Put apple in bowl", ["ask_person"]),
    ],
)
def test_where_search_fails_the_llms_plan_is_offered_only_if_proved(
    server, monkeypatch, proposal, skills
):
    monkeypatch.setattr(CorrectionPlanner, "search", lambda self: None)
    diagnosis = server.reasoner(says(proposal), says(GOOD)).diagnose(run())
    assert [call.skill for call in diagnosis.correction] == skills
