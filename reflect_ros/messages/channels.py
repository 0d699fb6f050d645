"""The graph's own topics and actions."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

from reflect_ros.model.diagnosis import Correction, Diagnosis, Evidence, StepCheck
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.scene import ProposedStates, SceneCloud, SceneGraph
from reflect_ros.model.sound import SoundReport
from reflect_ros.model.summary import Keyframe, Subgoal, Summary
from reflect_ros.model.task import TaskEvent

ValueT = TypeVar("ValueT")
NAMESPACE = "/reflect"
APPROVE = f"{NAMESPACE}/approve"


@dataclass(frozen=True)
class Channel(Generic[ValueT]):
    name: str
    value_type: type[ValueT]
    latched: bool = False
    """A late subscriber gets the last value."""

    @property
    def topic(self) -> str:
        return f"{NAMESPACE}/{self.name}"


TASK = Channel("task", TaskEvent)
SCENE_GRAPH = Channel("scene_graph", SceneGraph)
SCENE_CLOUD = Channel("scene_cloud", SceneCloud)
PROPOSED_STATES = Channel("proposed_states", ProposedStates)
AUDIO_EVENTS = Channel("audio_events", SoundReport)
ROBOT_EVENTS = Channel("robot_events", RobotReport)
RECORDING_LIMITS = Channel("recording_limits", Evidence, latched=True)
"""What a replay could not read so far, a sentence a line."""
KEYFRAMES = Channel("keyframes", Keyframe)
SUBGOALS = Channel("subgoals", Subgoal)
SUMMARY = Channel("summary", Summary)
STEP_CHECKS = Channel("step_checks", StepCheck)
VERDICT = Channel("verdict", Diagnosis, latched=True)
DIAGNOSIS = Channel("diagnosis", Diagnosis, latched=True)
CORRECTION = Channel("correction", Correction, latched=True)


class Source(StrEnum):
    """Where the readings come from."""

    LIVE = "live"
    REPLAY = "replay"
    SIM = "sim"

    @property
    def namespace(self) -> str:
        """What comes before the sensors' topics and /clock. No live node reads under it."""
        return "" if self is Source.LIVE else f"{NAMESPACE}/{self}"

    @property
    def execute_skill(self) -> str:
        """Only live readings may lead to goals under the name that a real arm serves."""
        return f"{self.namespace or NAMESPACE}/execute_skill"
