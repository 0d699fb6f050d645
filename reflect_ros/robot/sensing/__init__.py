"""Touch: joint, wrench and safety samples go in, and `RobotReport`s with their events come out."""

from reflect_ros.robot.sensing.grip import SETTLING, SHUT, STILL
from reflect_ros.robot.sensing.monitor import STOPS, JointFinder, RobotMonitor

__all__ = ["SETTLING", "SHUT", "STILL", "STOPS", "JointFinder", "RobotMonitor"]
