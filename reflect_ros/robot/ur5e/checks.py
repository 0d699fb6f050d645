"""What must hold before the real arm moves. Each check raises `MotionError`."""

from collections.abc import Sequence

import numpy as np

from reflect_ros.model.geometry import Transform
from reflect_ros.model.kinematics import link_frames
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.cell import Box, Fixture
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.rtde.rtde_reader import SAFE_MODES
from reflect_ros.robot.ur5e.controller_state import ControllerState
from reflect_ros.robot.ur5e.swept_path import Block, Points, find_obstacle, seen_points, without_arm

RUNNING = 7
"""The controller's robot mode with power on and the brakes released."""
BASE_RADIUS = 0.2
"""Nearer the base's axis than this, a slow tool needs a fast shoulder."""
LEAST_DEPTH = 0.25
"""The share of an image that must have depth for an empty path to mean a free one."""
IN_GRIPPER = 0.2
"""A held object that the scene puts further from the tool than this is not yet tracked."""
UNMEASURED_LOAD = (0.12, 0.12, 0.12)
AT_HANDLE = 0.04
"""Metres. A tool this near a handle's taught pose is at that handle."""
CABINET_MARGIN = 0.06
"""How far a fixture's handle and frame stand out of its box."""


def check_ready(state: ControllerState) -> None:
    if state.safety_mode not in SAFE_MODES:
        reason = f"The arm is stopped (safety mode {state.safety_mode}); see the pendant."
        raise MotionError(Fault.SAFETY_STOP, reason)
    if state.robot_mode != RUNNING:
        raise MotionError(Fault.REFUSED, "The arm is not powered with its brakes released.")


def check_pose(target: Transform) -> None:
    rotation = target[:3, :3]
    rigid = np.isfinite(target).all() and np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-4)
    if not (rigid and np.linalg.det(rotation) > 0):
        raise MotionError(Fault.OUT_OF_REACH, "The target is not a pose.")


def check_workspace(path: Sequence[Transform], workspace: Box) -> None:
    """A tool that starts where it should not be may leave, but go no further in."""
    places = np.array(path)[:, :3, 3]
    if not Block.upright(workspace.center, workspace.size).contains(places[-1:]).all():
        reason = f"{_format(places[-1])} is outside robot.motion.workspace."
        raise MotionError(Fault.OUT_OF_REACH, reason)
    radii = np.hypot(places[:, 0], places[:, 1])
    if radii.min() < min(BASE_RADIUS, radii[0] - 1e-3):
        raise MotionError(Fault.OUT_OF_REACH, "The path passes over the arm's own base.")


def check_clear(
    path: Sequence[Transform],
    joints: Sequence[float],
    frame: RgbdFrame,
    carrying: SceneGraph | None,
    settings: Settings,
) -> None:
    """`carrying` is the scene, if the fingers are closed on something."""
    if frame.pose is None:
        raise MotionError(Fault.STALE_SCENE, "The camera's pose is unknown; set camera.pose.")
    points = seen_points(
        frame, link_frames(joints)[-1] @ frame.pose if frame.on_wrist else frame.pose
    )
    if np.mean(frame.depth > 0) < LEAST_DEPTH:
        raise MotionError(Fault.STALE_SCENE, "The depth image is mostly empty.")
    points, load = without_arm(points, joints), None
    if carrying is not None:
        tool = path[0][:3, 3]
        worked = [fixture for fixture in settings.cell.fixtures.values() if _grips(tool, fixture)]
        for fixture in worked:  # A drawer moves with the tool, so it is not in the way.
            center = np.add(fixture.center, np.divide(fixture.travel, 2))
            extent = Block.upright(center, np.add(fixture.size, np.abs(fixture.travel)))
            points = points[~extent.contains(points, CABINET_MARGIN)]
        load = None if worked else _load(tool, carrying)
    obstacle = find_obstacle(points, path, settings.robot.tcp_offset, load)
    if obstacle is not None:
        raise MotionError(Fault.PATH_BLOCKED, f"Something is in the way at {_format(obstacle)}.")


def _grips(tool: Points, fixture: Fixture) -> bool:
    taught = [pose for part in (fixture.handle, fixture.switch) if part for _, pose in part]
    return any(np.linalg.norm(tool - pose[:3]) < AT_HANDLE for pose in taught)


def _load(tool: Points, scene: SceneGraph) -> Block:
    held = scene.find(scene.held)
    if held and held.center and held.size and np.linalg.norm(tool - held.center) < IN_GRIPPER:
        return Block.upright(held.center, held.size)
    return Block.upright(tool, UNMEASURED_LOAD)


def _format(point: Points) -> str:
    return "({:.2f}, {:.2f}, {:.2f})".format(*point)
