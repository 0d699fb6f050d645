"""Serves `execute_skill` on the real arm. It is the only node that can move one."""

import os
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from reflect_ros.launching.confinement import confinement
from reflect_ros.messages.camera import CameraStream
from reflect_ros.messages.channels import SCENE_GRAPH, Source
from reflect_ros.messages.robot_samples import read_robot_sample
from reflect_ros.messages.topics import CAMERA_ROLES, Role
from reflect_ros.model.errors import InputError
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import JointSample
from reflect_ros.nodes.support import IS_OPEN, OPEN_EXPLAINER, robot_address, run
from reflect_ros.nodes.support.sensors import SensorInputs
from reflect_ros.nodes.support.skill_serving import SkillServer
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.ur5e import LiveView, UR5eArm, UR5eLink

NEEDED = (Role.COLOR, Role.DEPTH, Role.COLOR_INFO, Role.JOINTS)
GUARD_PERIOD = 0.1


class UR5eSkillServer(SkillServer):
    def __init__(self) -> None:
        super().__init__()
        host = robot_address(self)
        if self.source is not Source.LIVE or self._on_simulated_time():
            raise InputError("the real arm moves only on live data, with use_sim_time off")
        self._view = view = LiveView(self.settings.robot.tf_prefix)
        self._camera = CameraStream(self.settings, lambda role: self._inputs.topic(role))
        self._link = UR5eLink(host, view.add_controller).start()
        self._arm = UR5eArm(self.settings, view, self._link.latest, host)
        self._inputs = SensorInputs(self, (*CAMERA_ROLES, Role.JOINTS), self._on_message, NEEDED)
        self.every(GUARD_PERIOD, self._guard)
        self.serve(self._arm, Source.LIVE)

    def session(self) -> AbstractContextManager[None]:
        if self._on_simulated_time():
            raise MotionError(Fault.REFUSED, "Simulated time is on.")
        if self.count_publishers(OPEN_EXPLAINER):
            raise MotionError(Fault.REFUSED, IS_OPEN)
        return self._arm.session(self.cancel)

    def close(self) -> None:
        super().close()
        self._link.close()

    def _on_scene(self, scene: SceneGraph) -> None:
        self._view.add_scene(scene)
        super()._on_scene(scene)

    def _on_message(self, role: Role, message: Any, stamp: float) -> None:
        if role in (Role.JOINTS, Role.DEPTH) and not message.header.stamp.sec:
            self._view.distrust(
                f"{self._inputs.topic(role)} has no stamps to show that it is live."
            )
        if role is Role.JOINTS:
            sample = read_robot_sample(role, message, stamp)
            assert isinstance(sample, JointSample)
            self._view.add_joints(sample)
            return
        if role is Role.DEPTH:
            self._view.add_depth_stamp(stamp)
        for pair in self._camera.add(role, message, stamp):
            self._view.add_frame(pair.stamp, partial(self._camera.decode, pair))

    def _guard(self) -> None:
        if self._on_simulated_time():
            self._view.distrust("Simulated time is on.")
        for topic in (self._inputs.topic(Role.DEPTH), SCENE_GRAPH.topic):
            if topic and self.count_publishers(topic) > 1:
                self._view.distrust(f"{topic} has a second publisher, which may be a recording.")
        waiting = f"Waiting for {self._link.problem}." if self._link.problem else ""
        problem = self._view.suspicion() or self._view.staleness() or self._latest.staleness()
        self.health.problem("motion", waiting or problem or None)

    def _on_simulated_time(self) -> bool:
        return bool(self.get_parameter("use_sim_time").value)


if __name__ == "__main__":
    os.environ.update(confinement())
    run(UR5eSkillServer)
