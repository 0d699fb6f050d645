"""The UR controller's state, and its pose format."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from reflect_ros.model.geometry import Transform, to_transform
from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.sensors import JointSample, SafetySample, WrenchSample

FRESH = 0.1
"""Seconds after which a state is stale."""


def from_ur_pose(pose: Sequence[float]) -> Transform:
    """The matrix of a position and rotation vector."""
    return to_transform((*pose[:3], *Rotation.from_rotvec(pose[3:]).as_quat()))


def to_ur_pose(transform: Transform) -> list[float]:
    rotation = Rotation.from_matrix(transform[:3, :3]).as_rotvec()
    return [*transform[:3, 3].tolist(), *rotation.tolist()]


@dataclass(frozen=True)
class ControllerState:
    measured: float
    """On this computer's monotonic clock."""
    joints: tuple[float, ...]
    tcp_pose: tuple[float, ...]
    """Of the pendant's TCP in `base`, as position and rotation vector."""
    wrench: tuple[float, ...]
    """Force and torque at that point, along the axes of `base`."""
    safety_mode: int
    robot_mode: int
    program_running: bool
    """True of a paused program too."""

    @property
    def age(self) -> float:
        return time.monotonic() - self.measured

    def samples(
        self, stamp: float, prefix: str = ""
    ) -> tuple[JointSample, WrenchSample, SafetySample]:
        """As the UR ROS 2 driver gives them, with the wrench along the tool's own axes."""
        names = (prefix + joint for joint in ARM_JOINTS)
        force, torque = np.reshape(self.wrench, (2, 3)) @ from_ur_pose(self.tcp_pose)[:3, :3]
        return (
            JointSample(stamp, dict(zip(names, self.joints, strict=True))),
            WrenchSample(stamp, tuple(force.tolist()), tuple(torque.tolist())),
            SafetySample(stamp, self.safety_mode),
        )
