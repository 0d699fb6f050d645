"""A small copy of a frame with the robot's state at that instant: what every check reads."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reflect_ros.model.geometry import Transform, to_transform
from reflect_ros.model.kinematics import link_frames
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.perception.view import Array, View

LONGEST_SIDE = 320
JOINT_NOISE = 0.004
"""Radians between two snapshots of an arm at rest."""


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
        return np.array(self.robot.joints if self.robot else ())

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

    def arm_moved_since(self, other: "Snapshot") -> bool:
        if not (self.joints.size and other.joints.size):
            return False
        return bool(np.abs(self.joints - other.joints).max() > JOINT_NOISE)
