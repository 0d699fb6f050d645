"""Which processes each launch starts, with which arguments."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat

from reflect_ros.launching.confinement import OLD_PROFILE, PROFILE, confinement, dds_profile
from reflect_ros.messages.channels import Source
from reflect_ros.model.errors import InputError
from reflect_ros.model.extras import require_extras
from reflect_ros.model.files.share import share_path
from reflect_ros.model.files.yaml_file import validate
from reflect_ros.model.settings import load_settings

MONITOR = ("scene_graph", "audio_events", "robot_events", "summarizer", "explainer", "visualizer")
RESPAWN_DELAY = 1.0
OnExit = Literal["respawn", "shutdown", "ignore"]


@dataclass(frozen=True)
class Process:
    name: str
    command: tuple[str, ...]
    on_exit: OnExit = "respawn"
    confinement: Mapping[str, str] = field(default_factory=dict)
    """The variables that keep its DDS traffic on this computer, if it is confined."""

    def environment(self) -> dict[str, str]:
        return {**environment(), **self.confinement}


class Launch(BaseModel):
    """Each field is a launch argument."""

    model_config = ConfigDict(extra="forbid")

    config: str = Field("", description="The cell's settings, as in config/ur5e.yaml.")
    rviz: bool = Field(False, description="Open RViz.")

    def processes(self) -> list[Process]:
        raise NotImplementedError

    def _monitor(self, source: str) -> list[Process]:
        # A bad setting stops the launch here, and not in six nodes that respawn for ever.
        settings = load_settings(Path(self.config) if self.config else None)
        nodes = [self._node(name, source) for name in MONITOR]
        layout = str(share_path("config", "reflect.rviz"))
        rviz = ("rviz2", "-d", layout, "-f", f"{settings.robot.tf_prefix}base")
        return [*nodes, Process("rviz", rviz, "ignore")] if self.rviz else nodes

    def _node(
        self,
        module: str,
        source: str,
        on_exit: OnExit = "respawn",
        **parameters: object,
    ) -> Process:
        # -P keeps a checkout in the working folder from shadowing the installed package.
        command = [sys.executable, "-P", "-m", f"reflect_ros.nodes.{module}", "--ros-args"]
        for name, value in {"config": self.config, "source": source, **parameters}.items():
            if value != "":
                # Parameter values are YAML, in which a path must be quoted to stay text.
                command += ["-p", "{}:='{}'".format(name, str(value).replace("'", "''"))]
        if source != "live" and module in (*MONITOR, "skill_server"):
            command += ["-p", "use_sim_time:=true"]
            command += ["-r", f"/clock:={Source(source).namespace}/clock"]
        return Process(module, tuple(command), on_exit)


class Ur5e(Launch):
    robot_ip: str = Field("", description="Read the arm and its URCap gripper at this address.")
    driver: bool = Field(False, description="The UR driver is running: read only the gripper.")
    microphone: bool = Field(False, description="Record from this computer's microphone.")
    device: str = Field("", description="Which microphone, by number or part of its name.")
    execute: bool = Field(False, description="Move the arm at robot_ip for approved corrections.")

    def processes(self) -> list[Process]:
        if self.execute and not self.robot_ip:
            raise InputError("execute:=true needs robot_ip")
        needs_rtde = self.execute or (self.robot_ip and not self.driver)
        extras = {"ur5e": needs_rtde, "microphone": self.microphone}
        require_extras("this launch", *(extra for extra, is_used in extras.items() if is_used))
        processes = self._monitor("live")
        if self.robot_ip:
            bridge = self._node("ur5e_bridge", "live", robot_ip=self.robot_ip, driver=self.driver)
            processes.append(bridge)
        if self.microphone:
            processes.append(self._node("microphone", "live", device=self.device))
        if self.execute:
            processes.append(self._node("ur5e_skill_server", "live", robot_ip=self.robot_ip))
            return [replace(process, confinement=confinement()) for process in processes]
        return processes


class Replay(Launch):
    bag: str = Field(description="A rosbag2 folder or file.")
    task: str = Field("", description="A task file, for a bag without task messages.")
    rate: PositiveFloat = Field(1.0, description="Speed, as far as perception keeps up.")

    def processes(self) -> list[Process]:
        player = self._node(
            "bag_player", "replay", "shutdown", bag=self.bag, task=self.task, rate=self.rate
        )
        return [*self._monitor("replay"), player]


class Sim(Launch):
    config: str = Field(str(share_path("config", "sim.yaml")), description="The cell's settings.")
    scenario: str = Field("", description="What the robot attempts, and how it goes wrong.")
    seed: int = Field(0, description="Varies layout, colours, light, camera pose and noise.")
    bag: str = Field("", description="Where to record the run.")

    def processes(self) -> list[Process]:
        require_extras("this launch", "sim")
        cell = self._node(
            "sim_cell", "sim", "shutdown", scenario=self.scenario, seed=self.seed, bag=self.bag
        )
        return [*self._monitor("sim"), cell, self._node("skill_server", "sim")]


LAUNCHES: dict[str, type[Launch]] = {"ur5e": Ur5e, "replay": Replay, "sim": Sim}


def describe(name: str, arguments: Mapping[str, str]) -> list[Process]:
    if name not in LAUNCHES:
        raise InputError(f"no launch is named {name}; there are {', '.join(LAUNCHES)}")
    return validate(LAUNCHES[name], dict(arguments), name).processes()


def environment() -> dict[str, str]:
    """What the processes need beyond the user's environment. A user's own DDS profile is kept."""
    has_own = OLD_PROFILE in os.environ or PROFILE in os.environ
    return {
        **({} if has_own else dds_profile("fastdds.xml")),
        # Without these, glibc maps and unmaps every image, which triples the cost of receiving it.
        "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
        "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
        # Arrays are small, and these libraries' idle threads spin. OpenVINO keeps its own threads.
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"),
        "PYTHONUNBUFFERED": "1",
    }
