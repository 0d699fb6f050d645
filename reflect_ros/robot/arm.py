"""The interface that the skills need of an arm, real or simulated."""

from enum import StrEnum
from threading import Event
from typing import Protocol

from reflect_ros.model.geometry import Transform


class Fault(StrEnum):
    """Why a skill did not finish. These are the error codes of `execute_skill`."""

    CANCELLED = "cancelled"
    SAFETY_STOP = "safety_stop"
    FORCE_LIMIT = "force_limit"
    OUT_OF_REACH = "out_of_reach"
    PATH_BLOCKED = "path_blocked"
    NOT_ARRIVED = "not_arrived"
    DISCONNECTED = "disconnected"
    REFUSED = "refused"
    STALE_SCENE = "stale_scene"
    UNKNOWN_SKILL = "unknown_skill"
    NOT_LOCATED = "not_located"
    NOT_TAUGHT = "not_taught"
    NO_ROOM = "no_room"
    GRIPPER_EMPTY = "gripper_empty"
    GRIPPER_FULL = "gripper_full"


class MotionError(Exception):
    """The arm is at rest, short of what was asked."""

    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault


class Arm(Protocol):
    """Poses are of the point between the fingers, in `base`; the fingers close along its x axis.

    Each motion blocks until it is done, or comes to rest and raises `MotionError`. Setting
    `cancel`, from any thread, is how a motion is stopped.
    """

    def pose(self) -> Transform:
        """Where the tool is now."""

    def move(self, target: Transform, cancel: Event) -> None:
        """Carry the tool along a straight line, turning it evenly on the way."""

    def grip(self, cancel: Event) -> bool:
        """Close the fingers, and say whether they stopped on something."""

    def release(self, cancel: Event) -> None:
        """Open the fingers."""

    def holding(self) -> bool:
        """Whether the fingers are closed on something now."""
