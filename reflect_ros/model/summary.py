"""The paper's three summaries. Each `time` is seconds from the task's start."""

from dataclasses import dataclass

from reflect_ros.model.robot import RobotEventKind
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sense_fault import SenseFault
from reflect_ros.model.task import Task

# Limits that say why a task was not watched to its end. Such a task gets no verdict.
DISPLACED = "Another task started while this one was open, and only one is watched at a time."
OUT_OF_TIME = "The task's marks are stamped in the past, and the camera's clock did not go back."


def clock(time: float) -> str:
    """A time as captions and explanations give it, such as 01:05."""
    minutes, seconds = divmod(int(time), 60)
    return f"{minutes:02}:{seconds:02}"


@dataclass(frozen=True)
class Keyframe:
    """A moment when the scene changed, a sound started or ended, or a step ended."""

    time: float
    step: int
    """The step under way or last ended, counted from 1; 0 before the first."""
    action: str
    scene: SceneGraph | None = None
    """None when nothing was being seen."""
    sounds: tuple[str, ...] = ()
    events: tuple[RobotEventKind, ...] = ()
    caption: str = ""


@dataclass(frozen=True)
class Subgoal:
    """A step as it was run, with the scene at its end."""

    step: int
    action: str
    start: float
    end: float
    scene: SceneGraph | None = None
    """None when the end of the step was not seen."""
    caption: str = ""
    error: str = ""
    """What the executive reported, if it gave up on the step."""
    error_code: str = ""
    """The typed code that came with `error`, if one did."""


@dataclass(frozen=True)
class Touch:
    """A point on the gripper's and the force sensor's curves."""

    time: float
    opening: float | None = None
    force: float | None = None


@dataclass(frozen=True)
class Summary:
    task: Task
    stamp: float = 0.0
    """When the task started, in sensor time."""
    duration: float = 0.0
    keyframes: tuple[Keyframe, ...] = ()
    subgoals: tuple[Subgoal, ...] = ()
    """The steps that ran. With retries, an abort or a policy they differ from `task.plan`."""
    final_scene: SceneGraph | None = None
    """None when the end of the task was not seen."""
    first_step: int = 1
    """Above 1 for a correction: earlier steps are history and take no further blame."""
    finished: bool = True
    """False while the task is under way."""
    error: str = ""
    """Why the executive aborted the task, if it did."""
    limits: tuple[str, ...] = ()
    touch: tuple[Touch, ...] = ()
    """Only once finished, for the report."""
    sense_faults: tuple[SenseFault, ...] = ()
    """What these senses reported while they were at fault has been taken out."""
    error_code: str = ""
    """The typed code that came with `error`, if one did."""
    task_id: str = ""

    @property
    def end(self) -> float:
        """In sensor time."""
        return self.stamp + self.duration

    @property
    def unwatched(self) -> str:
        """Why the task cannot be judged at all, if it cannot."""
        return next((limit for limit in self.limits if limit in (DISPLACED, OUT_OF_TIME)), "")
