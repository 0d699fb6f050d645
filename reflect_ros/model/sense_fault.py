"""A sense that disagrees with the others, and so does not count."""

from collections.abc import Iterable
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

    @property
    def blinds(self) -> bool:
        """Sight needs both the camera and, to tell the arm from objects, the arm's position."""
        return self.sense is not Sense.GRIPPER and not self.repaired

    def finding(self, period: str = "at present") -> str:
        """What became of the sense, and the cause."""
        outcome = (
            "needed a repair, which is in use" if self.repaired else f"does not count {period}"
        )
        return f"The {self.sense} {outcome}. {self.cause}"


def present_faults(faults: Iterable[SenseFault]) -> str:
    return " ".join(f"{fault.finding()} {fault.fix}" for fault in faults)
