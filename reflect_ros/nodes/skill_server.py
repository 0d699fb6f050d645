"""Serves `execute_skill` on the simulated arm."""

from reflect_ros.messages.channels import Source
from reflect_ros.nodes.support import run
from reflect_ros.nodes.support.sim_arm import SimArm
from reflect_ros.nodes.support.skill_serving import SkillServer


class SimSkillServer(SkillServer):
    def __init__(self) -> None:
        super().__init__()
        self.serve(SimArm(self), Source.SIM)


if __name__ == "__main__":
    run(SimSkillServer)
