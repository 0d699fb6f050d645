"""A small copy of a frame with the robot's state at that instant: what every check reads."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from reflect_ros.model.geometry import Transform, to_transform
from reflect_ros.model.kinematics import link_frames
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.perception.geometry import CAMERA_AT_REST, ArmMask, Array, Mask, View

LONGEST_SIDE = 320
JOINT_NOISE = 0.004
"""Radians between two snapshots of an arm at rest."""
ARM_MARGIN, LOAD_RADIUS = 0.05, 0.1
MOVED, VISIBLE_STEP = 0.05, 20
"""A change in depth, in metres, and one in any channel, of 255."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    frame: RgbdFrame
    """Its pose is as it was given: in `tool0` for a camera on the wrist."""
    robot: RobotReport | None

    @classmethod
    def shrunk(cls, frame: RgbdFrame, robot: RobotReport | None) -> "Snapshot":
        step, lens = max(1, round(max(frame.depth.shape) / LONGEST_SIDE)), frame.intrinsics
        small = replace(
            frame,
            color=frame.color[::step, ::step].copy(),
            depth=frame.depth[::step, ::step].copy(),
            intrinsics=Intrinsics(lens.fx / step, lens.fy / step, lens.cx / step, lens.cy / step),
        )
        return cls(small, robot)

    @property
    def stamp(self) -> float:
        return self.frame.stamp

    @cached_property
    def joints(self) -> Array:
        """Empty where they are unknown."""
        return np.array(self.robot.joints if self.robot and self.robot.tool_pose else ())

    @property
    def has_arm(self) -> bool:
        """Whether the arm can be placed in the picture."""
        return self.frame.pose is not None and self.joints.size > 0

    @cached_property
    def tool(self) -> Transform:
        assert self.robot is not None
        return to_transform(self.robot.tool_pose)

    @cached_property
    def pose(self) -> Transform | None:
        """The optical frame in `base`, where that is known."""
        if self.frame.pose is None or not self.frame.on_wrist:
            return self.frame.pose
        return link_frames(self.joints.tolist())[-1] @ self.frame.pose if self.has_arm else None

    @cached_property
    def view(self) -> View:
        """In `base`, or else in the camera's own frame."""
        return View(self.frame, np.eye(4) if self.pose is None else self.pose)

    @cached_property
    def surroundings(self) -> Mask:
        """The pixels with a depth that show neither the arm nor its load."""
        depth = self.frame.depth
        if not self.has_arm:
            return depth > 0
        if not self.frame.on_wrist:
            return (depth > 0) & ~self.arm(ARM_MARGIN).silhouette(self.view, 1, LOAD_RADIUS)
        gripper = (depth > 0) & (depth < np.linalg.norm(self.tool[:3, 3] - self.view.eye))
        return (depth > 0) & (cv2.dilate(gripper.view(np.uint8), np.ones((15, 15))) == 0)

    def arm(self, margin: float) -> ArmMask:
        assert self.robot is not None
        return ArmMask.of(self.robot, margin)

    def tool_distance(self, other: "Snapshot") -> float:
        return float(np.linalg.norm(self.tool[:3, 3] - other.tool[:3, 3]))

    def has_view_of(self, other: "Snapshot") -> bool:
        """Whether a pixel looks the same way in both."""
        return bool(np.abs(self.view.pose - other.view.pose).max() < CAMERA_AT_REST)

    def arm_moved_since(self, other: "Snapshot") -> bool:
        if not (self.joints.size and other.joints.size):
            return False
        return bool(np.abs(self.joints - other.joints).max() > JOINT_NOISE)


def changes(now: Snapshot, before: Snapshot, step: int) -> tuple[Mask, Mask]:
    """At every `step`th pixel: whether the depth has changed, and whether the colour has."""
    depth, earlier = (each.frame.depth[::step, ::step] for each in (now, before))
    red, green, blue = cv2.split(cv2.absdiff(now.frame.color, before.frame.color)[::step, ::step])
    recolored = np.maximum(np.maximum(red, green), blue) > VISIBLE_STEP
    return (np.abs(depth - earlier) > MOVED) & (depth * earlier > 0), recolored


def nearer_points(now: Snapshot, before: Snapshot, changed: Mask, step: int) -> Array:
    """What came or went at some of those pixels."""
    depth, earlier = (each.frame.depth[::step, ::step][changed] for each in (now, before))
    return now.view.lift(np.argwhere(changed)[:, ::-1] * step, np.minimum(depth, earlier))
