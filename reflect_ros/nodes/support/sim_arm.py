"""The simulated arm, commanded from another process over the `sim_motion` action."""

import time
from threading import Event
from typing import Any

from geometry_msgs.msg import Point, Pose, Quaternion
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future

from reflect_ros.action import SimMotion
from reflect_ros.messages.channels import Source
from reflect_ros.model.geometry import Transform, to_pose, to_transform
from reflect_ros.nodes.support.jobs import on_executor
from reflect_ros.robot.arm import Fault, MotionError

SIM_MOTION = f"{Source.SIM.namespace}/motion"
POLL = 0.005
DISCOVERY_TIME = 5.0


def pose_message(transform: Transform) -> Pose:
    x, y, z, qx, qy, qz, qw = to_pose(transform)
    return Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(x=qx, y=qy, z=qz, w=qw))


def pose_transform(pose: Pose) -> Transform:
    place, turn = pose.position, pose.orientation
    return to_transform((place.x, place.y, place.z, turn.x, turn.y, turn.z, turn.w))


class SimArm:
    """An `Arm`. Its methods block, so call them from a background thread."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._client: Any = ActionClient(node, SimMotion, SIM_MOTION)

    def pose(self) -> Transform:
        return pose_transform(self._command("report", Event()).pose)

    def holding(self) -> bool:
        return bool(self._command("report", Event()).holding)

    def move(self, target: Transform, cancel: Event) -> None:
        self._command("move", cancel, target=pose_message(target))

    def grip(self, cancel: Event) -> bool:
        return bool(self._command("grip", cancel).holding)

    def release(self, cancel: Event) -> None:
        self._command("release", cancel)

    def _command(self, kind: str, cancel: Event, **details: Pose) -> Any:
        if cancel.is_set():
            raise MotionError(Fault.CANCELLED, "The motion was cancelled.")
        self._client.wait_for_server(DISCOVERY_TIME)
        goal = SimMotion.Goal(kind=kind, **details)
        answer = on_executor(self._node, lambda: self._client.send_goal_async(goal))
        self._wait_for(answer, Event())
        outcome = on_executor(self._node, answer.result().get_result_async)
        if not self._wait_for(outcome, cancel):
            on_executor(self._node, answer.result().cancel_goal_async)
            self._wait_for(outcome, Event())
        result = outcome.result().result
        if result.fault:
            raise MotionError(Fault(result.fault), result.reason)
        return result

    def _wait_for(self, future: Future, cancel: Event) -> bool:
        while not (future.done() or cancel.is_set()):
            if not self._client.server_is_ready():
                raise MotionError(Fault.DISCONNECTED, "sim_cell is not running.")
            time.sleep(POLL)
        return bool(future.done())
