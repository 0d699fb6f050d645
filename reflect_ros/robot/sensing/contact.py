"""Contacts, from sudden changes of the force on the tool."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.robot import RobotEvent, RobotEventKind
from reflect_ros.model.sensors import WrenchSample

AVERAGING = 0.015
"""Seconds over which readings are averaged, so that one outlier is not a contact."""
SUDDEN = 0.2
"""Seconds within which the force must change. Drift, and a load that is turned, are slower."""
CALM = 1.0
"""Seconds without a sudden change that end a contact. Its bounces are one event."""
HEAVIEST_LOAD = 49.0
"""Newtons: the UR5e's rated 5 kg."""


class ContactDetector:
    def __init__(self, threshold: float) -> None:
        self.force: float | None = None
        self._threshold = threshold
        self._pending: list[WrenchSample] = []
        self._recent: deque[tuple[float, NDArray[np.float64]]] = deque()
        self._last_change = -np.inf

    def update(
        self, sample: WrenchSample, vertical: NDArray[np.float64] | None
    ) -> RobotEvent | None:
        """`vertical` is gravity's line in the tool's frame, given while a load may come or go."""
        self._pending.append(sample)
        if self._recent and sample.stamp - self._recent[-1][0] < AVERAGING:
            return None
        force = np.mean([reading.force for reading in self._pending], axis=0)
        self._pending.clear()
        self.force = float(np.linalg.norm(force))
        while len(self._recent) > 1 and sample.stamp - self._recent[0][0] > SUDDEN:
            self._recent.popleft()
        before = self._recent[0][1] if self._recent else force
        self._recent.append((sample.stamp, force))

        if _unexplained(force - before, vertical) < self._threshold:
            return None
        is_new = sample.stamp - self._last_change > CALM
        self._last_change = sample.stamp
        # A fall to nothing is a push that ended, a sensor zeroed or a payload declared.
        if is_new and self.force > self._threshold / 2:
            return RobotEvent(sample.stamp, RobotEventKind.CONTACT)
        return None


def _unexplained(change: NDArray[np.float64], vertical: NDArray[np.float64] | None) -> float:
    """The size of a change of force, less what lifting or setting down a load accounts for."""
    if vertical is not None:
        change = change - vertical * np.clip(change @ vertical, -HEAVIEST_LOAD, HEAVIEST_LOAD)
    return float(np.linalg.norm(change))
