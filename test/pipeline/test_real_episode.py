"""The real episode in other forms, and altered. Real perception; the LLM is off."""

from dataclasses import replace

import pytest
from foreign_bags import KNUCKLE, Form
from real_episode import MISPLACED, PICK, PUT_IN, PUT_ON, answer, task

from reflect_ros.bags.reader import INFERRED
from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import JointSample, RgbdFrame
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.recording.task_file import read_task_file


@pytest.fixture(scope="module")
def original(offline, real_bag):
    (result,) = offline.explain(real_bag)
    return result


def test_the_apple_ends_on_an_upturned_bowl(original):
    assert answer(original) == MISPLACED
    assert 57 <= original.diagnosis.failure.time <= 70
    assert "on top of the bowl" in original.diagnosis.explanation
    assert len(original.summary.keyframes) <= 15


@pytest.mark.parametrize(
    "form",
    [
        Form("db3", "file", parts=3, humble=True, camera="orbbec", prefix="ur_"),
        Form(compression="storage", camera="zed", compressed=True, metres=True),
    ],
    ids=["split Humble SQLite", "compressed ZED"],
)
def test_another_storage_camera_and_resolution(explain, readings, form):
    assert [*map(answer, explain(readings, task(), form))] == [MISPLACED]


def no_pose(reading):
    return replace(reading, pose=None) if isinstance(reading, RgbdFrame) else reading


def no_gripper(reading):
    if not isinstance(reading, JointSample):
        return reading
    return replace(reading, positions={k: v for k, v in reading.positions.items() if k != KNUCKLE})


def only_camera(reading):
    return no_pose(reading) if isinstance(reading, RgbdFrame) else None


@pytest.mark.parametrize("strip", [no_pose, no_gripper, only_camera])
def test_with_fewer_senses(explain, readings, strip):
    assert [*map(answer, explain(filter(None, map(strip, readings)), task()))] == [MISPLACED]


def test_inferred_steps_are_said_to_be_and_written_out(explain, readings):
    (result,) = explain(readings, task(times=(None, None)))
    assert answer(result) == MISPLACED
    assert INFERRED in result.diagnosis.limits
    written = read_task_file(result.stored.folder / "task.yaml")
    assert [step.until for step in written.plan] == pytest.approx([42.5, 69.9], abs=2)


def test_times_in_minutes_are_refused(offline, real_bag):
    with pytest.raises(InputError, match=r"the fingers close .* would fit: 4\d\.\d, (69|70)"):
        list(offline.explain(real_bag, task("apple is not on the bowl", times=(0.42, 1.09))))


def test_a_goal_alone_finds_an_execution_failure(explain, readings):
    (result,) = explain(readings, task(steps=()))
    assert (result.diagnosis.failure.kind, result.diagnosis.failure.cause) == (
        "execution",
        "misplaced",
    )


@pytest.mark.parametrize(
    ("form", "keep", "expected", "end"),
    [(Form(), 0.92, MISPLACED, "01:0"), (Form("db3"), 0.75, ("unknown", None, None), "00:5")],
)
def test_cut_off_after_and_before_the_outcome(explain, readings, form, keep, expected, end):
    (result,) = explain(readings, task(), form, keep)
    assert answer(result) == expected
    assert any(f"cut off at {end}" in limit for limit in result.diagnosis.limits)


def test_stopped_during_the_first_step(explain, readings):
    (result,) = explain([reading for reading in readings if reading.stamp < 1012], task())
    assert result.diagnosis.verdict == "unknown"


def test_blinded_halfway(explain, readings):
    def blinded(reading):
        if not isinstance(reading, RgbdFrame) or reading.stamp < 1035:
            return reading
        return replace(reading, color=0 * reading.color, depth=0 * reading.depth)

    (covered,) = explain(map(blinded, readings), task())
    (dead,) = explain((r for r in readings if blinded(r) is r), task())
    assert (covered.diagnosis.verdict, dead.diagnosis.verdict) == ("unknown", "unknown")
    assert any("camera was silent from 00:34" in limit for limit in dead.diagnosis.limits)


def test_run_backwards_the_apple_ends_on_the_counter(explain, readings):
    end = readings[-1].stamp
    backwards = [replace(reading, stamp=1000 + end - reading.stamp) for reading in readings[::-1]]
    (result,) = explain(backwards, task("apple is on top of bowl", (PICK, PUT_ON), (27.4, 69.8)))
    assert answer(result) == MISPLACED


def test_two_tasks_in_one_bag_get_a_result_each(explain, readings):
    def marks(start, end, goal, step):
        yield TaskEvent(start, Mark.TASK_START, Task("", goal, task().task.objects, (step,)))
        yield TaskEvent(start, Mark.STEP_START, step=step)
        yield TaskEvent(end, Mark.TASK_END)

    first = marks(1000, 1042, "apple is inside robot gripper", PICK)
    second = marks(1043, 1069, "apple is inside bowl", PUT_IN)
    results = explain([*readings, *first, *second], None)
    assert [*map(answer, results)] == [("success", None, None), ("failure", "misplaced", 1)]


@pytest.mark.parametrize(
    ("goal", "steps", "expected"),
    [
        ("apple is inside bowl", (PICK, PUT_IN), MISPLACED),
        ("apple is on top of bowl", (PICK, PUT_ON), ("success", None, None)),
        ("apple is on top of bowl", ("pick up bowl", "put bowl on table"), ("success", None, None)),
        (
            "bowl is on top of apple",
            ("pick up bowl", "put bowl on apple"),
            ("failure", "wrong_object", 1),
        ),
    ],
)
def test_the_stored_episode_under_other_goals_and_steps(offline, original, goal, steps, expected):
    (result,) = offline.explain(original.stored.folder, task(goal, steps))
    assert answer(result) == expected
    assert result.stored.folder != original.stored.folder
