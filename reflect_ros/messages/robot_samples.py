"""The UR driver's and the gripper's messages, as samples."""

from typing import Any

from reflect_ros.messages.topics import Role
from reflect_ros.model.sensors import JointSample, RobotSample, SafetySample, WrenchSample


def read_robot_sample(role: Role, message: Any, stamp: float) -> RobotSample:
    if role is Role.JOINTS:
        # A JointState may carry only efforts, and then has no positions.
        positions = zip(message.name, map(float, message.position), strict=False)
        return JointSample(stamp, dict(positions))
    if role is Role.WRENCH:
        force, torque = message.wrench.force, message.wrench.torque
        return WrenchSample(stamp, (force.x, force.y, force.z), (torque.x, torque.y, torque.z))
    return SafetySample(stamp, int(message.mode))
