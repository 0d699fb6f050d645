"""Which model may judge a goal, and what its answer does."""

import json
from dataclasses import replace

import pytest
from reasoning.llm_inputs import SERVE, run
from reasoning.scripted_server import says

from reflect_ros.model.diagnosis import Verdict
from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.llm.backends.local import LocalModel
from reflect_ros.reasoning.reasoner import Reasoner


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("entailment", "success"),
        ("neutral", "unknown"),
        ("contradiction", "failure"),
        ("?", "unknown"),
    ],
)
def test_the_llm_judges_a_goal_that_no_rule_covers(server, answer, verdict):
    replies = says(json.dumps({"relation 1": answer})), says('{"cause": "misplaced"}'), says("No.")
    task = replace(SERVE, success="apple is in bowl without a bruise")
    diagnosis = server.reasoner(*replies).diagnose(run(task, ""))
    assert diagnosis.verdict == verdict
    assert server.requests[0]["response_format"]["json_schema"]["strict"]
    if diagnosis.failure:
        assert (diagnosis.failure.cause, len(diagnosis.exchanges)) == ("misplaced", 3)
        assert [call.skill for call in diagnosis.correction] == ["ask_person"]


def test_the_embedded_model_is_never_asked_to_judge(monkeypatch):
    asked = []

    def complete(_, request):
        asked.append(request.purpose)
        return request.exchange('{"relation 1": "entailment"}')

    monkeypatch.setattr(LocalModel, "complete", complete)
    summary = run(replace(SERVE, success="apple is in bowl without a bruise"), "miss")
    assert Reasoner(Settings()).diagnose(summary).verdict is not Verdict.SUCCESS
    assert not {"judgement", "cause"} & {*asked}
