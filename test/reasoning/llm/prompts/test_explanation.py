"""What the explanation's prompt holds, and when it is sent."""

from dataclasses import replace

from reasoning.llm_inputs import run
from reasoning.scripted_server import GOOD, KEY, says

from reflect_ros.model.diagnosis import Author
from reflect_ros.reasoning.llm.backends.request import estimate_tokens


def test_the_verdict_comes_before_the_llm_is_asked(server):
    early = []
    reasoner = server.reasoner(says(f"<think>Hm.</think>{GOOD}"))
    final = reasoner.diagnose(run(), lambda result: early.append((result, len(server.requests))))
    ((first, calls),) = early
    assert (calls, first.explained_by) == (0, Author.EVIDENCE)
    assert (final.explanation, final.explained_by, final.limits) == (GOOD, Author.LLM, ())
    assert (final.failure, final.correction) == (first.failure, first.correction)
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    assert server.requests[0]["temperature"] == 0


def test_a_long_episode_fits_the_budget_and_pictures_go_only_when_asked(server):
    summary = run()
    frame = summary.keyframes[1]
    scene = replace(frame.scene, picture=b"jpeg")
    text = "00:05. Action: pick up apple. Visual observation: apple is near box {}."
    many = [replace(frame, scene=scene, caption=text.format(number)) for number in range(2000)]
    summary = replace(summary, keyframes=(summary.keyframes[0], *many, summary.keyframes[2]))
    for vision in (False, True):
        server.reasoner(says(GOOD), context_tokens=2048, vision=vision).diagnose(summary)
    plain, seeing = (request["messages"][1]["content"] for request in server.requests)
    assert "near box" in plain
    assert estimate_tokens(plain) < 2048
    assert [part["type"] for part in seeing] == ["text", *["image_url"] * 3]
