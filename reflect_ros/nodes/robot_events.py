"""Joints, gripper, wrench and safety mode in; tool pose and robot events out."""

from typing import Any

from reflect_ros.messages.channels import ROBOT_EVENTS
from reflect_ros.messages.robot_samples import read_robot_sample
from reflect_ros.messages.topics import ROBOT_ROLES, Role
from reflect_ros.model.sense_fault import present_faults
from reflect_ros.nodes.support import ChannelPublisher, ReflectNode, run
from reflect_ros.nodes.support.sensors import SensorInputs
from reflect_ros.robot.sensing import RobotMonitor


class RobotEvents(ReflectNode):
    def __init__(self) -> None:
        super().__init__("robot_events")
        self._monitor = RobotMonitor(self.settings)
        self._publish = ChannelPublisher(self, ROBOT_EVENTS)
        SensorInputs(self, ROBOT_ROLES, self._on_message, needed=[Role.JOINTS])

    def _on_message(self, role: Role, message: Any, stamp: float) -> None:
        if report := self._monitor.observe(read_robot_sample(role, message, stamp)):
            self._publish(report)
            self.health.latency(report.stamp)
            self.health.problem("senses", present_faults(report.sense_faults) or None)


if __name__ == "__main__":
    run(RobotEvents)
