"""The simulated cell, filmed once from a stand and once from the wrist, with faults laid over."""

import re
from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from foreign_bags import halved
from sensor_faults import (
    KNUCKLE,
    X_FORWARD,
    frames,
    frozen,
    joints,
    joints_stamped_later,
    knocked,
    miscalibrated,
    obstructed,
    second_publisher,
    stuck,
    turn,
)

from reflect_ros.doctor.agreement import check_agreement
from reflect_ros.model.errors import InputError
from reflect_ros.model.kinematics import ARM_JOINTS, BASE_FROM_BASE_LINK, link_frames
from reflect_ros.model.sensors import JointSample, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.sim.camera import Camera
from reflect_ros.sim.cell import Cell
from reflect_ros.sim.physics.arm_model import ELBOW_UP
from reflect_ros.sim.scripted_robot import ScriptedRobot, draw_trial
from reflect_ros.sim.tasks import SCENARIOS

MOUNT = turn("x", 15)
MOUNT[:3, 3] = 0, 0.15, -0.2
NOISE = np.random.default_rng(0)
TRIAL = draw_trial(SCENARIOS["gather-fruit/success"], 1)


@cache
def from_stand():
    """18 s: two fruits are put in a bowl."""
    readings = []

    def keep(reading):
        if isinstance(reading, RgbdFrame | JointSample):
            readings.append(halved(reading) if isinstance(reading, RgbdFrame) else reading)

    with closing(Cell(TRIAL.setup, TRIAL.seed, keep)) as cell:
        ScriptedRobot(cell, TRIAL, keep).run()
    return readings


@cache
def from_wrist():
    """8 s: the arm swings slowly over the stove, and rises."""
    readings = []
    with closing(Cell(TRIAL.setup, TRIAL.seed)) as cell:
        world = cell.world
        with closing(Camera(world, np.random.default_rng(0), (320, 240))) as camera:
            for stamp in np.arange(0, 8, 0.2).tolist():
                angles = ELBOW_UP + stamp * np.array([0.12, -0.02, 0, 0.02, 0, 0.1])
                for index, link in enumerate(link_frames(angles)):
                    world.place(f"link {index}", link)
                pose = link @ MOUNT
                world.data.cam_xpos[0] = pose[:3, 3]
                world.data.cam_xmat[0] = (pose[:3, :3] * (1, -1, -1)).ravel()
                readings.append(JointSample(stamp, dict(zip(ARM_JOINTS, angles, strict=True))))
                readings.append(replace(camera.capture(stamp), pose=MOUNT, on_wrist=True))
    return readings


def findings(*faults, film=from_stand):
    readings = film()
    for fault in faults:
        readings = list(fault(readings))
    return [(each.level, each.text) for each in check_agreement(readings, Settings())]


def out_of_view(readings):
    """Only the first picture, with fresh noise, while the joints put the arm behind the camera."""
    rng, first = np.random.default_rng(0), next(r for r in readings if isinstance(r, RgbdFrame))
    aside = first.pose.copy()
    aside[:3, 3] += 3 * aside[:3, 2]
    return frames(
        color=lambda _: first.color ^ rng.integers(2, size=first.color.shape, dtype=np.uint8),
        depth=lambda _: first.depth * rng.normal(1, 0.001, first.depth.shape).astype("f4"),
        pose=lambda _: aside,
    )(readings)


def dimmed(factor, **when):
    return frames(color=lambda color: (color * float(factor)).clip(0, 255).astype("u1"), **when)


SOUND = {
    "as filmed": lambda readings: readings,
    "a calibration that is 3 cm off": miscalibrated(0.03, 0),
    "joints that are stamped 0.15 s late": joints_stamped_later(0.15),
    "a wrist that rests at a full turn": joints(
        lambda _: [2 * np.pi + NOISE.normal(0, 1e-5)], ARM_JOINTS[-1:]
    ),
    "wrapped angles": joints(lambda angles: angles % (2 * np.pi)),
    "dim light": dimmed(0.4),
    "warm light": frames(color=lambda color: (color * (1, 0.85, 0.65)).astype("u1")),
    "one black frame": dimmed(0, after=5, until=5.2),
    "a forearm before the arm": obstructed(((160, 0), (160, 240)), 60, 0.4, after=4),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_cell_is_not_doubted(name):
    assert [level for level, _ in findings(SOUND[name])] == ["ok"]


FAULTS = {
    "frozen": (frozen(4, "color", "depth"), "camera does not count from 00:04 on", "frozen"),
    "frozen all along": (frozen(0, "color", "depth"), "from 00:00 on", "frozen"),
    "colour frozen": (frozen(9, "color"), "from 00:09 on", "same colour keeps"),
    "frozen for a while": (frozen(4, "depth", until=8), "from 00:04 to 00:08", "same depth"),
    "dark": (dimmed(0.1, after=12), "from 00:12 on", "too dark"),
    "colour aside": (frames(color=lambda c: np.roll(c, 20, axis=1)), "00:00 on", "not aligned"),
    "no depth": (frames(6, depth=np.zeros_like), "from 00:06 on", "almost nothing"),
    "miscalibrated": (miscalibrated(0.1, 10), "from 00:00 on", "calibration"),
    "depth at half": (frames(depth=lambda depth: depth / 2), "from 00:00 on", "depth"),
    "arm put out of view": (frames(pose=lambda pose: pose @ turn("y", 70)), "00:00 on", "pose"),
    "knocked": (knocked(8, 15), "camera does not count from 00:0[78]", "pose"),
    "transform stops": (frames(7, pose=lambda _: None), "from 00:07 on", "transform"),
    "joints frozen": (stuck(ARM_JOINTS), "arm position does not count from 00:00", "frozen"),
    "two publishers": (second_publisher(ARM_JOINTS), "arm position .* 00:00 on", "publisher"),
    "clocks apart": (joints_stamped_later(-1.5), "camera does not count from 00:01", "clocks"),
    "gripper stuck": (stuck([KNUCKLE]), "gripper does not count from 00:00 on", "says empty"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_time_and_cause(name):
    fault, period, cause = FAULTS[name]
    (level, text), *_ = findings(fault)
    assert level == "error"
    assert re.search(period, text) and cause in text


REPAIRABLE = {
    "tenths of a millimetre": frames(depth=lambda depth: depth * 10),
    "millimetres taken for metres": frames(depth=lambda depth: depth * 1000),
    "x forward": X_FORWARD,
    "base_link": frames(pose=lambda pose: BASE_FROM_BASE_LINK @ pose),
    "inverted": frames(pose=np.linalg.inv),
    "degrees": joints(np.degrees),
}


@pytest.mark.parametrize("cause", REPAIRABLE)
def test_the_one_repair_that_fits_is_used_and_named(cause):
    ((level, text),) = findings(REPAIRABLE[cause])
    assert level == "warning"
    assert "needed a repair" in text and cause in text


def test_a_check_that_cannot_be_made_is_said_to_be_missing():
    ((level, text),) = findings(frames(pose=lambda _: None))
    assert level == "warning" and "not checked" in text and "/tf_static" in text
    ((level, text),) = findings(out_of_view)
    assert level == "warning" and "never clearly in view" in text


def test_with_the_arm_out_of_view_the_fixed_world_must_stay_fixed():
    ((level, text),) = findings(out_of_view, knocked(8, 6))
    assert level == "error" and "from 00:07 on. The whole scene has shifted" in text


def test_a_simulator_without_noise_may_repeat_its_picture_while_the_arm_is_out_of_view():
    assert [level for level, _ in findings(out_of_view, frozen(0, "color", "depth"))] == ["warning"]


def test_a_camera_on_the_wrist_is_checked_against_the_fixed_world():
    assert [level for level, _ in findings(film=from_wrist)] == ["ok"]
    ((level, text),) = findings(X_FORWARD, film=from_wrist)
    assert level == "warning" and "x forward" in text
    (level, text), *_ = findings(frames(pose=lambda pose: turn("z", 90) @ pose), film=from_wrist)
    assert level == "error" and "pose" in text


@pytest.mark.parametrize("name", ["gripper stuck", "miscalibrated"])
def test_a_change_of_resolution_mends_no_fault(name):
    def coarser(readings):
        since = readings[0].stamp + 17
        return [halved(r) if isinstance(r, RgbdFrame) and r.stamp > since else r for r in readings]

    ((_, text),) = findings(FAULTS[name][0], coarser)
    assert "from 00:00 on" in text


def test_joints_without_noise_count_again_once_the_arm_is_seen_where_they_put_it():
    def back_at_the_start(readings):
        first = next(each for each in readings if isinstance(each, RgbdFrame))
        return frames(8, color=lambda _: first.color, depth=lambda _: first.depth)(readings)

    found = findings(stuck(ARM_JOINTS), back_at_the_start)
    assert found and all(re.search(r"from \S+ to \S+\.", text) for _, text in found)


def test_the_doctor_keeps_what_it_found_before_a_stream_broke():
    def broken():
        yield from FAULTS["frozen"][0](from_stand())
        raise InputError("the depth changed its encoding")

    frozen_camera, broke = check_agreement(broken(), Settings())
    assert "frozen" in frozen_camera.text
    assert "not checked after 00:1" in broke.text and "encoding" in broke.text
