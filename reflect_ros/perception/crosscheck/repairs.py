"""Slips of convention that drivers make, each with what undoes it."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.transform import Rotation

from reflect_ros.model.geometry import Transform, to_pose
from reflect_ros.model.kinematics import BASE_FROM_BASE_LINK, tool_transform
from reflect_ros.model.sense_fault import Sense
from reflect_ros.perception.crosscheck.snapshot import Snapshot


def _turn(axes: str, *degrees: float) -> Transform:
    turn = np.eye(4)
    turn[:3, :3] = Rotation.from_euler(axes, degrees, degrees=True).as_matrix()
    return turn


@dataclass(frozen=True, eq=False)
class Repair:
    cause: str = ""
    fix: str = ""
    sense: Sense = Sense.CAMERA
    depth_scale: float = 1.0
    optical: Transform = field(default_factory=lambda: np.eye(4))
    """The true optical frame in the one that the images name."""
    mount: Transform = field(default_factory=lambda: np.eye(4))
    """The frame that the pose was given in, in the one that it names."""
    inverted: bool = False
    in_degrees: bool = False

    def applied(self, snapshot: Snapshot, tcp_offset: float) -> Snapshot:
        frame, robot = snapshot.frame, snapshot.robot
        if self.depth_scale != 1:
            frame = replace(frame, depth=frame.depth * np.float32(self.depth_scale))
        if frame.pose is not None:
            pose = np.linalg.inv(frame.pose) if self.inverted else frame.pose
            frame = replace(frame, pose=self.mount @ pose @ self.optical)
        if self.in_degrees and robot and robot.joints:
            joints = tuple(np.radians(robot.joints).tolist())
            tool = to_pose(tool_transform(joints, tcp_offset))
            robot = replace(robot, joints=joints, tool_pose=tool)
        return Snapshot(frame, robot)


def _depth_unit(cause: str, scale: float) -> Repair:
    fix = "Publish depth as millimetres in 16UC1, or as metres in 32FC1."
    return Repair(f"The depth is {cause}.", fix, depth_scale=scale)


def _camera_frame(convention: str, optical: Transform) -> Repair:
    fix = (
        "Give the pose of the camera's optical frame (z forward, y down), and stamp images with it."
    )
    return Repair(f"The camera's pose is that of a frame with {convention}.", fix, optical=optical)


NO_REPAIR = Repair()
REPAIRS = (
    NO_REPAIR,
    _depth_unit("10 times too large, as in tenths of a millimetre", 0.1),
    _depth_unit("4 times too large, as in quarters of a millimetre", 0.25),
    _depth_unit("100 times too large, as in centimetres taken for metres", 0.01),
    _depth_unit("1,000 times too large, as in millimetres taken for metres", 0.001),
    _depth_unit("10 times too small, as in centimetres taken for millimetres", 10),
    _camera_frame("x forward", _turn("xyz", -90, 0, -90)),
    _camera_frame("z backward", _turn("xy", 180, 0)),
    _camera_frame("y up, as if the picture were turned over", _turn("xz", 0, 180)),
    Repair(
        "The camera's pose is half a turn off, as when base is mistaken for base_link.",
        "Correct the parent frame of the camera's pose.",
        mount=BASE_FROM_BASE_LINK,
    ),
    Repair(
        "The camera's pose is inverted: it is the robot's pose in the camera's frame.",
        "Give the camera's pose in the robot's frame.",
        inverted=True,
    ),
    Repair(
        "The joint angles are in degrees.",
        "Publish the joint states in radians.",
        Sense.ARM,
        in_degrees=True,
    ),
)
