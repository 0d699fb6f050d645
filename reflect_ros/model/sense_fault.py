"""A sense that disagrees with the others, and so does not count."""

from dataclasses import dataclass
from enum import StrEnum


class Sense(StrEnum):
    CAMERA = "camera"
    ARM = "arm position"
    GRIPPER = "gripper"


@dataclass(frozen=True)
class SenseFault:
    stamp: float
    """When the sense stopped counting, in sensor time. It is usually noticed a little later."""
    sense: Sense
    cause: str
    """A sentence: what was measured, and the likely cause."""
    fix: str
    """A sentence: what to do about it."""
    repaired: bool = False
    """A repair makes the sense agree, so it counts. The arm still does not move on it."""
