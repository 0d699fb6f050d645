"""The real UR5e and its Robotiq gripper: their state comes out, and checked motions go in.

Only the child processes of `robot.rtde` import ur_rtde.
"""

from reflect_ros.robot.ur5e.controller_state import ControllerState, from_ur_pose
from reflect_ros.robot.ur5e.link import UR5eLink
from reflect_ros.robot.ur5e.live_view import SKEW, LiveView
from reflect_ros.robot.ur5e.real_arm import UR5eArm
from reflect_ros.robot.ur5e.reconnecting import Reconnecting
from reflect_ros.robot.ur5e.robotiq import RobotiqLink

__all__ = [
    "SKEW",
    "ControllerState",
    "LiveView",
    "Reconnecting",
    "RobotiqLink",
    "UR5eArm",
    "UR5eLink",
    "from_ur_pose",
]
