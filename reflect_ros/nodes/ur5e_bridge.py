"""For cells without the UR ROS 2 driver: the arm and gripper, on that driver's topics."""

from geometry_msgs.msg import PoseStamped
from rclpy.time import Time

from reflect_ros.messages.drivers import JOINTS
from reflect_ros.model.geometry import to_pose
from reflect_ros.model.sensors import JointSample
from reflect_ros.nodes.support import ReflectNode, robot_address, run
from reflect_ros.nodes.support.sensors import ROBOT_TOPICS, SensorOutputs
from reflect_ros.robot.ur5e import (
    ControllerState,
    Reconnecting,
    RobotiqLink,
    UR5eLink,
    from_ur_pose,
)

TCP_POSE = "/tcp_pose_broadcaster/pose"


class UR5eBridge(ReflectNode):
    def __init__(self) -> None:
        super().__init__("ur5e_bridge")
        host = robot_address(self)
        self._links: dict[str, Reconnecting] = {"gripper": RobotiqLink(host, self._on_opening)}
        if self.argument("driver").lower() == "true":  # It has the arm, but no URCap gripper.
            self._outputs = SensorOutputs(self, [JOINTS])
        else:
            self._outputs = SensorOutputs(self, ROBOT_TOPICS)
            self._tcp_pose = self.create_publisher(PoseStamped, TCP_POSE, 10)
            self._safety_mode: int | None = None
            self._links["arm"] = UR5eLink(host, self._on_state)
        for link in self._links.values():
            link.start()
        self.every(0.5, self._report)

    def close(self) -> None:
        for link in self._links.values():
            link.close()

    def _on_state(self, state: ControllerState) -> None:
        stamp, prefix = self.now() - state.age, self.settings.robot.tf_prefix
        joints, wrench, safety = state.samples(stamp, prefix)
        self._outputs.publish(joints)
        self._outputs.publish(wrench)
        if safety.mode != self._safety_mode:
            self._safety_mode = safety.mode
            self._outputs.publish(safety)

        tcp = PoseStamped()
        tcp.header.stamp = Time(seconds=max(stamp, 0)).to_msg()
        tcp.header.frame_id = f"{prefix}base"
        at, turn = tcp.pose.position, tcp.pose.orientation
        at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = to_pose(from_ur_pose(state.tcp_pose))
        self._tcp_pose.publish(tcp)
        self.health.tick("arm")
        self.health.latency(stamp)

    def _on_opening(self, opening: float) -> None:
        robot = self.settings.robot
        position = robot.gripper_closed + opening * (robot.gripper_open - robot.gripper_closed)
        joint = robot.tf_prefix + robot.gripper_joint
        self._outputs.publish(JointSample(self.now(), {joint: position}))
        self.health.tick("gripper")

    def _report(self) -> None:
        for name, link in self._links.items():
            self.health.problem(name, f"Waiting for {link.problem}." if link.problem else None)


if __name__ == "__main__":
    run(UR5eBridge)
