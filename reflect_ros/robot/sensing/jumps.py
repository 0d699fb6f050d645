"""Detects when joint states come from two publishers at once."""

from collections import deque
from collections.abc import Mapping
from math import inf, radians, remainder, tau

from reflect_ros.model.sense_fault import Sense, SenseFault

MOST_JUMPS, WINDOW = 4, 2.5
"""This many jumps within this many seconds are a fault. A glitch makes two, and a reset one."""


class JumpCheck:
    """A jump is a change of more than `slack`, beyond what the top speed allows."""

    def __init__(self, sense: Sense, slack: float, top_speed: float) -> None:
        self._sense, self._slack, self._top_speed = sense, slack, top_speed
        self._latest: dict[str, tuple[float, float]] = {}
        self._jumps: deque[float] = deque([-inf] * MOST_JUMPS, maxlen=MOST_JUMPS)
        self.fault: SenseFault | None = None

    def add(self, stamp: float, positions: Mapping[str, float]) -> None:
        # Angles in degrees are caught by the check against the camera, and are not jumps.
        values = (*positions.values(), *(position for _, position in self._latest.values()))
        unit = radians(1) if max(map(abs, values), default=0) > 2 * tau else 1
        if any(self._is_jump(stamp, *joint, unit) for joint in positions.items()):
            self._jumps.append(stamp)
        self._latest |= {name: (stamp, position) for name, position in positions.items()}
        if stamp - self._jumps[-1] > WINDOW:
            self.fault = None
        elif self.fault is None and stamp - self._jumps[0] < WINDOW:
            cause = (
                f"The joint states of the {self._sense.removesuffix(' position')} jump back and "
                "forth faster than it can move: a second publisher is sending other values."
            )
            fix = "Stop the other publisher, often joint_state_publisher, or set topics.joints."
            self.fault = SenseFault(self._jumps[0], self._sense, cause, fix)

    def _is_jump(self, stamp: float, name: str, position: float, unit: float) -> bool:
        then, before = self._latest.get(name, (stamp, position))
        turned = abs(remainder(unit * (position - before), tau))  # Some drivers wrap angles.
        return turned > self._slack + self._top_speed * abs(stamp - then)
