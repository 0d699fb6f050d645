"""The real episode with one thing altered. Real perception; the LLM is off.

"Inside" is truly a `misplaced` failure at step 2, and "on top of" is truly a success.
"""

import numpy as np
import pytest
from real_episode import MISPLACED, PICK, PUT_ON, answer, task
from scipy.optimize import least_squares
from sensor_faults import (
    KNUCKLE,
    X_FORWARD,
    frames,
    frozen,
    gripper_stamped_later,
    joints,
    joints_stamped_later,
    knocked,
    miscalibrated,
    obstructed,
    second_publisher,
    stuck,
)

from reflect_ros.model import kinematics
from reflect_ros.model.kinematics import ARM_JOINTS, link_frames
from reflect_ros.recording.task_file import TaskFile

ON_TOP = task("apple is on top of bowl", (PICK, PUT_ON))
SUCCESS, UNKNOWN = ("success", None, None), ("unknown", None, None)
UR10E = {
    "DH_D": np.array([0.1807, 0, 0, 0.17415, 0.11985, 0.11655]),
    "DH_A": np.array([0, -0.6127, -0.57155, 0, 0, 0]),
}


def in_a_ur10es_angles(readings):
    """The same path of the flange. The pictures still show a UR5e."""
    solved = []

    def solve(angles):
        flange = link_frames(angles)[-1]
        if not solved or np.abs(flange - solved[-1][0]).max() > 0.02:
            with pytest.MonkeyPatch.context() as patch:
                for name, lengths in UR10E.items():
                    patch.setattr(kinematics, name, lengths)
                fit = least_squares(
                    lambda guess: (link_frames(guess)[-1] - flange)[:3].ravel(),
                    solved[-1][1] if solved else angles,
                    method="lm",
                )
            solved.append((flange, fit.x))
        return solved[-1][1]

    return joints(solve)(readings)


@pytest.fixture
def both(explain, offline, readings):
    def both(fault):
        (inside,) = explain(fault(readings), task())
        (on_top,) = offline.explain(inside.stored.folder, ON_TOP)
        return inside, on_top

    return both


def names(result, *words):
    return any(all(word in limit for word in words) for limit in result.diagnosis.limits)


def test_unaltered_it_raises_no_doubt(both):
    inside, on_top = both(list)
    assert (answer(inside), answer(on_top)) == (MISPLACED, SUCCESS)
    assert not (inside.summary.sense_faults or names(inside, "checked") or names(inside, "repair"))


DECLINED = {
    "camera frozen": (frozen(10, "color", "depth"), "camera does not count from 00:10", "frozen"),
    "calibration off": (miscalibrated(0.1, 10), "camera does not count from 00:00", "calibration"),
    "zeros among the joints": (second_publisher([*ARM_JOINTS, KNUCKLE]), "joint", "publisher"),
    "a UR10e's angles": (in_a_ur10es_angles, "from 00:00 on", "arm model"),
    "arm's clock behind": (joints_stamped_later(-4), "from 00:04 on", "clocks differ"),
    "joints frozen out of view": (stuck(ARM_JOINTS), "arm position does not count", "frozen"),
}


@pytest.mark.parametrize("name", DECLINED)
def test_a_sense_that_fails_leaves_the_verdict_open_and_is_named(both, name):
    fault, *words = DECLINED[name]
    for result in both(fault):
        assert answer(result) == UNKNOWN
        assert names(result, *words)
        assert words[-1] in result.diagnosis.explanation


LATE = {
    "lights out": (frames(62, color=lambda color: color // 10), "from 01:02 on", "too dark"),
    "camera knocked": (knocked(67, 8), "from 01:06 on", "was moved"),
}


@pytest.mark.parametrize("name", LATE)
def test_what_was_seen_before_a_sense_failed_still_counts(both, name):
    fault, *words = LATE[name]
    inside, on_top = both(fault)
    assert answer(inside) in (MISPLACED, UNKNOWN) and answer(on_top) in (SUCCESS, UNKNOWN)
    assert names(inside, *words)
    assert inside.summary.subgoals[0].scene.held == "apple"


ANSWERED = {
    "x-forward frame": (X_FORWARD, "repair", "x forward"),
    "depth in tenths": (
        frames(depth=lambda depth: np.where(depth < 6.55, depth * 10, 0)),
        *("repair", "tenths of a millimetre"),
    ),
    "gripper stuck open": (stuck([KNUCKLE]), "gripper does not count", "carried"),
    "gripper early": (gripper_stamped_later(-5), "gripper does not count", "early or late"),
    "gripper late": (gripper_stamped_later(4), "gripper does not count", "early or late"),
    "no /tf_static": (frames(pose=lambda _: None), "not checked", "/tf_static"),
}


@pytest.mark.parametrize("name", ANSWERED)
def test_the_true_answer_comes_from_a_repair_or_from_the_other_senses(both, name):
    fault, *words = ANSWERED[name]
    inside, on_top = both(fault)
    assert (answer(inside), answer(on_top)) == (MISPLACED, SUCCESS)
    assert 57 <= inside.diagnosis.failure.time <= 70
    assert names(inside, *words)


def test_a_person_hides_the_outcome(both):
    for result in both(obstructed(((90, 380), (120, 235)), 105, 0.55, after=55)):
        assert answer(result) == UNKNOWN
        assert "hid" in result.diagnosis.explanation


def test_the_apple_is_not_found_on_a_plate_that_is_not_there(explain, readings):
    plan = [{"do": PICK, "until": 42.6}, {"do": "put apple on top of plate", "until": 69.8}]
    objects = ["red apple", "white plate"]
    (result,) = explain(
        readings, TaskFile(success="apple is on top of plate", objects=objects, plan=plan)
    )
    assert answer(result) == UNKNOWN
    assert "plate" in result.diagnosis.explanation
