"""`method: paper`."""

from reasoning.llm_inputs import run
from reasoning.scripted_server import says


def test_the_papers_method_asks_once_a_subgoal_and_three_times_more(server):
    replies = (
        '{"achieved": "yes"}',
        '{"achieved": "no"}',
        "The apple fell.",
        '{"time": "00:20", "cause": "dropped"}',
        "Pick the apple up\nPut the apple into the bowl",
    )
    diagnosis = server.reasoner(*map(says, replies), method="paper").diagnose(run())
    failure = diagnosis.failure
    assert (failure.cause, failure.step, failure.time) == ("dropped", 2, 20)
    assert (diagnosis.explanation, len(diagnosis.exchanges)) == ("The apple fell.", 5)
    assert [call.text for call in diagnosis.correction] == ["pick up apple", "put apple in bowl"]
