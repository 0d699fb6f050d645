import math

import numpy as np
import pytest

from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.robot import Grip
from reflect_ros.model.sensors import JointSample, SafetySample, WrenchSample
from reflect_ros.model.settings import Settings
from reflect_ros.robot.sensing.monitor import RobotMonitor

KNUCKLE = "robotiq_85_left_knuckle_joint"
TOOL_DOWN = (0.3, -math.pi / 2, math.pi / 2, -math.pi / 2, -math.pi / 2, 0.0)


def arm(stamp, joints=TOOL_DOWN, prefix=""):
    return JointSample(stamp, {prefix + n: q for n, q in zip(ARM_JOINTS, joints, strict=True)})


def still_arm(until):
    return [arm(stamp) for stamp in np.arange(0, until, 0.1)]


def fingers(path, rate=50, noise=0.0):
    """Knuckle samples along a path of (time, opening), in the gripper's 227 counts."""
    stamps = np.arange(path[0][0], path[-1][0], 1 / rate)
    shut = 1 - np.interp(stamps, *zip(*path, strict=True))
    counts = np.round((shut + np.random.default_rng(0).normal(0, noise, len(shut))) * 227)
    return [
        JointSample(t, {KNUCKLE: c / 227 * 0.7929}) for t, c in zip(stamps, counts, strict=True)
    ]


def forces(path, axis):
    stamps = np.arange(path[0][0], path[-1][0], 0.002)
    force = np.random.default_rng(0).normal(0, 1.5, (len(stamps), 3))
    force[:, axis] += np.interp(stamps, *zip(*path, strict=True))
    return [WrenchSample(t, tuple(f), (0, 0, 0)) for t, f in zip(stamps, force, strict=True)]


def reports(samples, **robot):
    monitor = RobotMonitor(Settings(robot=robot))
    return [report for sample in samples if (report := monitor.observe(sample))]


def events(samples):
    return [(event.kind, event.stamp) for report in reports(samples) for event in report.events]


def at(**stamps):
    return [(kind, pytest.approx(stamp, abs=0.2)) for kind, stamp in stamps.items()]


def together(*streams):
    return sorted((sample for stream in streams for sample in stream), key=lambda s: s.stamp)


PICK = [(0, 1), (1, 1), (1.5, 0.6), (4, 0.6)]
PICK_AND_PLACE = [*PICK, (4.4, 1), (6, 1)]


@pytest.mark.parametrize("rate", [10, 30, 500])
@pytest.mark.parametrize("noise", [0, 0.005])
@pytest.mark.parametrize(
    ("path", "expected", "grip"),
    [
        (PICK_AND_PLACE, at(grasp=1.5, release=4), Grip.EMPTY),
        ([*PICK, (4.4, 0), (5, 0), (5.5, 1), (6, 1)], at(grasp=1.5, slip=4), Grip.EMPTY),
        ([*PICK, (4.2, 0.4), (6, 0.4)], at(grasp=1.5), Grip.HOLDING),
        ([*PICK, (12, 0.45)], at(grasp=1.5), Grip.HOLDING),
        ([(0, 1), (1, 1), (5, 0), (7, 0)], at(empty_grasp=4.9), Grip.EMPTY),
        ([(0, 1), (1, 1), (2, 0.06), (4, 0.06)], at(grasp=2), Grip.HOLDING),
        ([(0, 0), (1, 0), (2, 0.7), (4, 0.7)], [], Grip.EMPTY),
        ([(0, 0), (1, 0), (2, 1), (2.5, 0.5), (4, 0.5)], at(grasp=2.5), Grip.HOLDING),
        ([(0, 0.5), (4, 0.5)], [], Grip.UNKNOWN),
        ([(0, 0.5), (1, 0.5), (1.5, 0.8), (4, 0.8)], [], Grip.EMPTY),
        ([(0, 0.7), (1, 0.7), (1.5, 0.3), (4, 0.3)], at(grasp=1.5), Grip.HOLDING),
        ([(0, 0.5), (1, 0.5), (1.5, 0), (4, 0)], at(empty_grasp=1.5), Grip.EMPTY),
    ],
)
def test_finger_paths_give_their_events(path, expected, grip, rate, noise):
    samples = fingers(path, rate, noise)
    assert events(samples) == expected
    assert reports(samples)[-1].grip is grip


def test_the_real_episode_has_one_grasp_and_one_release(test_data):
    import zarr

    episode = test_data / "robofail/real_data/putAppleBowl1/replay_buffer.zarr"
    gaps = zarr.open(episode, mode="r")["data/gripper_pos"][:].ravel()
    samples = [JointSample(i / 30, {KNUCKLE: 0.7929 * (1 - mm / 109)}) for i, mm in enumerate(gaps)]
    assert events(samples) == at(grasp=594 / 30, release=1738 / 30)


@pytest.mark.parametrize(("prefix", "configured"), [("", ""), ("left_", ""), ("left_", "left_")])
def test_joints_are_found_by_name_and_partial_messages_erase_nothing(prefix, configured):
    shuffled = JointSample(0, dict(sorted(arm(0, [0] * 6, prefix).positions.items())))
    gripper = JointSample(0.1, {prefix + KNUCKLE: 0.0})
    elbow = JointSample(0.2, {f"{prefix}elbow_joint": 0.0})
    last = reports([shuffled, gripper, elbow], tf_prefix=configured, tcp_offset=0)[-1]
    assert last.tool_pose[:3] == pytest.approx((-0.8172, -0.2329, 0.0628))
    assert last.opening == 1


def test_the_prefix_chooses_between_two_arms():
    samples = [arm(0, [1] * 6, "left_"), arm(1, [2] * 6, "right_"), arm(2, [1] * 6, "left_")]
    assert reports(samples, tf_prefix="right_")[-1].joints == (2,) * 6


def test_reports_come_at_50_hz_from_a_500_hz_arm():
    stamps = [report.stamp for report in reports(arm(i / 500) for i in range(500))]
    assert stamps == pytest.approx(np.arange(50) / 50)


def test_readings_that_are_not_numbers_do_no_harm():
    broken = [
        JointSample(2, {KNUCKLE: math.nan}),
        arm(2.1, [math.inf] * 6),
        WrenchSample(2.2, (math.nan, 0, 0), (0, 0, 0)),
    ]
    samples = [*together(still_arm(4), fingers(PICK), broken), arm(math.nan)]
    assert events(samples) == at(grasp=1.5)
    assert (reports(samples)[-1].joints, reports(samples)[-1].force) == (TOOL_DOWN, None)


@pytest.mark.parametrize("dead", range(3))
def test_a_stream_that_dies_is_no_longer_reported(dead):
    streams = [still_arm(4), fingers(PICK), forces([(0, 5), (4, 5)], axis=0)]
    streams[dead] = [sample for sample in streams[dead] if sample.stamp < 2]
    last = reports(together(*streams))[-1]
    missing = [not last.tool_pose, last.opening is None, last.force is None]
    assert missing == [stream == dead for stream in range(3)]
    assert last.grip is (Grip.UNKNOWN if dead == 1 else Grip.HOLDING)


def test_what_changed_during_a_silence_is_no_slip_and_no_contact():
    samples = together(
        fingers([*PICK, (4.4, 1), (5, 0), (7, 0)]), forces([(0, 0), (3, 0), (6, 60), (7, 60)], 0)
    )
    assert events([sample for sample in samples if not 3 < sample.stamp < 6]) == at(grasp=1.5)


def test_a_looped_recording_starts_afresh_without_a_false_release():
    assert events(fingers(PICK) * 2) == at(grasp=1.5) * 2


def test_a_late_message_is_ignored():
    late = [JointSample(3.5, {KNUCKLE: 0.0})] * 5
    assert events(fingers(PICK) + late) == at(grasp=1.5)


def test_a_bouncing_collision_is_one_contact():
    bounces = [
        (0, 0),
        (2, 0),
        (2.03, 60),
        (2.2, 0),
        (2.4, 0),
        (2.43, 45),
        (5, 45),
        (5.05, 0),
        (6, 0),
    ]
    assert events(forces(bounces, axis=2)) == at(contact=2)


@pytest.mark.parametrize(
    "path",
    [
        [(0, 0), (6, 60)],  # Drift.
        [(0, 40), (2, 40), (2.002, 0), (4, 0)],  # The sensor is zeroed.
        [(0, 0), (1.998, 0), (2, 150), (2.002, 0), (4, 0)],  # One wild reading.
    ],
)
def test_what_is_no_contact(path):
    assert events(forces(path, axis=0)) == []


@pytest.mark.parametrize(("axis", "contacts"), [(2, {}), (0, {"contact": 2})])
def test_a_heavy_load_is_no_contact_but_the_same_force_sideways_is(axis, contacts):
    weight = [(0, 0), (2, 0), (2.05, 45), (4.1, 45), (4.15, 0), (6, 0)]
    found = events(together(still_arm(6), fingers(PICK_AND_PLACE), forces(weight, axis)))
    assert found == at(grasp=1.5, **contacts, release=4)


def test_fingers_that_push_an_object_into_place_make_no_contact():
    shove = forces([(0, 0), (1.45, 0), (1.5, 50), (1.6, 0), (4, 0)], axis=0)
    assert events(together(fingers(PICK), shove)) == at(grasp=1.5)


def test_each_stop_is_reported_once():
    modes = [1, 2, 3, 3, 1, 7, 6, 1]
    found = events(SafetySample(stamp, mode) for stamp, mode in enumerate(modes))
    assert found == at(protective_stop=2, emergency_stop=5)


def test_fingers_that_closed_during_a_silence_are_not_called_empty():
    after = reports([*fingers([(0, 1), (1, 1)]), *fingers([(5, 0.5), (6, 0.5)])])
    grips = [report.grip for report in after if report.stamp >= 5]
    assert (set(grips), grips[-1]) == ({Grip.UNKNOWN, Grip.HOLDING}, Grip.HOLDING)


def test_a_second_publisher_takes_the_joints_out_until_it_stops():
    zeros = [arm(stamp, (0.0,) * 6) for stamp in np.arange(2.05, 4, 0.5)]
    by_time = {round(r.stamp, 2): r for r in reports(together(still_arm(8), zeros))}
    (fault,) = by_time[3].sense_faults
    assert (fault.sense, fault.stamp, by_time[3].joints) == ("arm position", 2.05, ())
    assert (by_time[7].sense_faults, by_time[7].joints) == ((), TOOL_DOWN)


def test_one_glitch_and_a_suction_cups_switching_are_no_second_publisher():
    switching = [JointSample(t, {KNUCKLE: 0.7929 * (t // 1 % 2)}) for t in np.arange(0, 8, 0.02)]
    samples = together(still_arm(8), [arm(2.05, (0.0,) * 6)], switching)
    assert not any(report.sense_faults for report in reports(samples))
