"""A step that does not say which place it means, when the goal's place was never seen."""

from dataclasses import replace

import pytest
from reasoning.attempts import REASONER, attempt
from reasoning.degraded_summaries import edited, unknown, without

from reflect_ros.model.task import Task
from reflect_ros.summary.captions import read_captions

# The move makes the bowl the likeliest container.
FETCH = ("pick up apple", "move to bowl")
VAGUE = Task(success="apple is in bowl", plan=(*FETCH, "put apple in container"))
ON_TABLE = "apple is on top of table. pan is on top of table"


@pytest.fixture
def captioned(tmp_path):
    def read(seen, task=VAGUE):
        lines = [f"00:{5 * n:02}. Action: {step}." for n, step in enumerate(task.plan, 1)]
        lines[2] += f" Visual observation: {seen}. nothing is inside robot gripper."
        (path := tmp_path / "run.txt").write_text("\n".join(lines))
        return read_captions(path, task)

    return read


def test_a_vague_step_is_blamed_if_its_load_is_in_none_of_the_places(captioned):
    diagnosis = REASONER.diagnose(captioned(ON_TABLE))
    assert (diagnosis.failure.cause, diagnosis.failure.step) == ("ambiguous_step", 3)
    assert "which container" in diagnosis.explanation
    assert [item.text for item in diagnosis.evidence] == ["The apple is on top of the table."]


@pytest.mark.parametrize(
    ("seen", "task"),
    [
        ("apple, pan", VAGUE),
        ("apple is on top of table", VAGUE),
        ("apple is inside ramekin. pan is on top of table", VAGUE),
        (ON_TABLE, replace(VAGUE, plan=(*FETCH, "put apple in bowl"))),
        (ON_TABLE, replace(VAGUE, plan=(*VAGUE.plan, "tidy up"))),
    ],
    ids=["no place", "one meaning", "a synonym", "exact step", "later step"],
)
def test_otherwise_a_place_that_was_never_seen_leaves_the_verdict_open(captioned, seen, task):
    assert "No caption shows the bowl" in unknown(captioned(seen, task))


def test_a_camera_that_missed_the_bowl_may_report_its_contents_as_on_the_table():
    cell = attempt(VAGUE, {2: "fumble", 3: "miss"})
    assert "The bowl was never detected" in unknown(edited(cell.summary(VAGUE), without("bowl")))
