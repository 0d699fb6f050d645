"""What the robot's own sensors say."""

from dataclasses import dataclass
from enum import StrEnum

from reflect_ros.model.sense_fault import SenseFault


class Grip(StrEnum):
    UNKNOWN = "unknown"
    EMPTY = "empty"
    HOLDING = "holding"


class RobotEventKind(StrEnum):
    GRASP = "grasp"
    """The fingers closed and stopped on something."""
    EMPTY_GRASP = "empty_grasp"
    """The fingers closed all the way."""
    SLIP = "slip"
    """The fingers held something, then closed all the way without opening first."""
    RELEASE = "release"
    CONTACT = "contact"
    """A sudden force on the tool."""
    PROTECTIVE_STOP = "protective_stop"
    EMERGENCY_STOP = "emergency_stop"
    COLLISION = "collision"
    """Only captions report this. A cell's sensors report a contact, or a stop."""


GRIPPER_EVENTS = (
    RobotEventKind.GRASP,
    RobotEventKind.EMPTY_GRASP,
    RobotEventKind.SLIP,
    RobotEventKind.RELEASE,
)


@dataclass(frozen=True)
class RobotEvent:
    stamp: float
    kind: RobotEventKind


@dataclass(frozen=True)
class RobotReport:
    """The robot's state at `stamp`, and the events recognised since the last report."""

    stamp: float
    joints: tuple[float, ...] = ()
    """In the order of `ARM_JOINTS`; empty until all six are known."""
    tool_pose: tuple[float, ...] = ()
    """Between the fingers, as x, y, z, qx, qy, qz, qw in `base`; empty without joints."""
    opening: float | None = None
    """The gap between the fingers, from 0 (shut) to 1 (wide open)."""
    force: float | None = None
    """Newtons."""
    grip: Grip = Grip.UNKNOWN
    events: tuple[RobotEvent, ...] = ()
    sense_faults: tuple[SenseFault, ...] = ()
    """Where the robot's readings contradict themselves."""
