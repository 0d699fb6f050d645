from dataclasses import replace

import numpy as np
import pytest
from ur_stand_in import JOINTS, START, shifted, table_view

from reflect_ros.model.geometry import to_pose
from reflect_ros.model.kinematics import link_frames
from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.model.settings import Settings
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.ur5e.checks import check_clear
from reflect_ros.robot.ur5e.controller_state import from_ur_pose
from reflect_ros.robot.ur5e.swept_path import straight_path

X, Y, Z = START[:3, 3]
ACROSS, DOWN = shifted(START, y=-0.45), shifted(START, z=0.03 - Z)
OWN_GRIPPER = ((X, Y, Z + 0.08), (0.1, 0.1, 0.16))


def fault(target, boxes=(), carrying=None, start=START, settings=None, change=lambda frame: frame):
    frame = change(table_view(0, boxes, noise=0.003))
    try:
        check_clear(straight_path(start, target), JOINTS, frame, carrying, settings or Settings())
    except MotionError as error:
        return error.fault
    return None


def post(height, x=X, width=0.06):
    return (x, Y - 0.25, height / 2), (width, width, height)


def holding(height):
    load = SceneObject("load", center=(X, Y, Z + 0.02 - height / 2), size=(0.07, 0.07, height))
    return SceneGraph(0, (load,), held="load"), (load.center, load.size)


@pytest.mark.parametrize(
    ("obstacle", "expected"),
    [
        (post(0.45), Fault.PATH_BLOCKED),
        (post(0.55, width=0.012), Fault.PATH_BLOCKED),
        (post(0.35), Fault.PATH_BLOCKED),
        (post(0.28), None),
        (post(0.45, x=X + 0.15), None),
    ],
)
def test_travel_is_blocked_only_by_what_the_gripper_would_meet(obstacle, expected):
    assert fault(ACROSS, [OWN_GRIPPER, obstacle]) == expected


def test_a_load_needs_room_too_but_is_not_in_its_own_way():
    scene, load = holding(0.2)
    assert fault(ACROSS, [OWN_GRIPPER, load], scene) is None
    assert fault(ACROSS, [OWN_GRIPPER, load, post(0.22)], scene) == Fault.PATH_BLOCKED


def test_a_load_that_the_scene_lacks_is_still_given_room():
    assert fault(ACROSS, [post(0.3)], SceneGraph(0)) == Fault.PATH_BLOCKED


def test_the_thing_to_be_picked_is_no_obstacle_but_a_shelf_over_it_is():
    thing, shelf = ((X, Y, 0.035), (0.07, 0.07, 0.07)), ((X, Y, 0.2), (0.3, 0.3, 0.02))
    assert fault(DOWN, [thing]) is None
    assert fault(DOWN, [thing, shelf]) == Fault.PATH_BLOCKED


def test_a_load_is_set_down_on_the_table_but_not_through_something_else():
    scene, _ = holding(0.2)
    target = shifted(START, z=0.18 - Z)
    assert fault(target, [], scene) is None
    assert fault(target, [((X, Y, 0.04), (0.1, 0.1, 0.08))], scene) == Fault.PATH_BLOCKED


def test_a_drawer_held_by_its_handle_is_not_in_the_way():
    opened, closed = shifted(DOWN, y=-0.4, z=0.05), shifted(DOWN, y=-0.25, z=0.05)
    box = {"center": (X, Y - 0.12, 0.07), "size": (0.2, 0.2, 0.14)}
    handle = {"closed": to_pose(closed), "open": to_pose(opened)}
    taught = Settings(cell={"fixtures": {"drawer": box | {"handle": handle}}})
    drawer = [((X, Y - 0.27, 0.07), box["size"])]
    assert fault(closed, drawer, SceneGraph(0), opened, taught) is None
    assert fault(closed, drawer, SceneGraph(0), opened) == Fault.PATH_BLOCKED


def test_the_arm_seen_with_a_calibration_error_is_no_obstacle():
    wrist = (link_frames(JOINTS)[5, :3, 3], (0.09, 0.09, 0.2))
    misplaced = lambda frame: replace(frame, pose=shifted(frame.pose, y=-0.04))  # noqa: E731
    assert fault(ACROSS, [wrist], change=misplaced) is None


def test_a_wrist_camera_is_placed_by_the_joints():
    def on_wrist(frame):
        mount = np.linalg.inv(link_frames(JOINTS)[-1]) @ frame.pose
        return replace(frame, pose=mount, on_wrist=True)

    assert fault(ACROSS, [post(0.45)], change=on_wrist) == Fault.PATH_BLOCKED


def test_turning_on_the_spot_sweeps_too():
    turned = START @ from_ur_pose((0, 0, 0, np.pi / 2, 0, 0))
    sweep = turned[:3, 3] - 0.17 * turned[:3, 2]
    assert fault(turned, [(sweep, (0.06, 0.06, 0.06))]) == Fault.PATH_BLOCKED
    assert fault(turned) is None


@pytest.mark.parametrize("change", [{"pose": None}, {"depth": np.zeros((240, 320), np.float32)}])
def test_a_view_that_shows_nothing_proves_nothing(change):
    assert fault(ACROSS, change=lambda frame: replace(frame, **change)) == Fault.STALE_SCENE
