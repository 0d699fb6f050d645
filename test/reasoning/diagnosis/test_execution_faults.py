"""The cause and time of a step's fault."""

from dataclasses import replace

import pytest
from reasoning.attempts import (
    ON_TABLE,
    REASONER,
    SERVE,
    STORE,
    attempt,
)
from reasoning.degraded_summaries import (
    at_fault,
    cause,
    edited,
    run,
    without,
)
from reasoning.toy_cell import ToyCell

from reflect_ros.model.robot import Grip
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.scene import UNKNOWN_OBJECT, SceneObject
from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.task import Task
from reflect_ros.summary.captions import read_captions


def test_what_goes_back_by_itself_is_placed_when_it_did():
    cell = attempt(STORE)
    cell.states["drawer"] = "open"
    cell.run("pick up pear")
    failure = REASONER.diagnose(cell.summary(STORE)).failure
    assert (failure.cause, failure.step, failure.time) == ("other", 4, 45)


def test_the_gripper_alone_shows_a_drop():
    summary = attempt(SERVE, {2: "blind"}).summary(SERVE)
    frames = (*summary.keyframes[:-1], replace(summary.keyframes[-1], events=(Event.SLIP,)))
    assert REASONER.diagnose(replace(summary, keyframes=frames)).failure.cause == "dropped"


@pytest.mark.parametrize(("sound", "is_its_own"), [("burner beeps", True), ("door slams", False)])
def test_a_change_that_was_hidden_is_dated_by_its_sound(sound, is_its_own):
    task = Task(success="left burner is off", plan=("toggle off left burner", "pick up apple"))
    cell = ToyCell(dict(ON_TABLE), {"left burner": "on"})
    cell.run(task.plan[0])
    heard = replace(cell.keyframes[-1], time=cell.subgoals[0].end + 0.1, step=2, sounds=(sound,))
    cell.keyframes.append(heard)
    cell.states["left burner"] = "on"
    cell.run(task.plan[1])
    failure = REASONER.diagnose(cell.summary(task)).failure
    assert (failure.cause, failure.time) == ("other", cell.keyframes[-2 if is_its_own else -1].time)


def test_a_slip_counts_whether_or_not_the_load_was_seen():
    diagnosis = REASONER.diagnose(edited(run(mishaps={2: "drop"}), without("apple")))
    assert diagnosis.explanation.startswith("The robot dropped what it took for the apple")
    assert "The apple was never detected" in diagnosis.limits[0]


def test_a_release_that_the_gripper_could_not_report_is_no_drop():
    assert cause(at_fault(run(mishaps={2: "miss"}), Sense.GRIPPER, 12)) == "misplaced"


def test_an_unlabelled_load_that_is_not_in_sight_is_no_wrong_object():
    def still_holding(scene):
        unlabelled = SceneObject(UNKNOWN_OBJECT, seen=False)
        return replace(
            scene, objects=(*scene.objects, unlabelled), grip=Grip.HOLDING, held=unlabelled.name
        )

    assert cause(edited(run(mishaps={2: "miss"}), still_holding, since=15)) == "misplaced"


@pytest.mark.parametrize(
    ("heard", "is_stop"),
    [("collision", True), ("e-stop siren", True), ("no collision", False),
     ("collision warning chime", False)],
)  # fmt: skip
def test_a_caption_reports_a_stop_as_an_event(tmp_path, heard, is_stop):
    (path := tmp_path / "run.txt").write_text(
        "00:05. Action: pick up apple. Visual observation: apple, bowl. "
        f"nothing is inside robot gripper. Auditory observation: {heard}."
    )
    assert (cause(read_captions(path, SERVE)) == "safety_stop") == is_stop
