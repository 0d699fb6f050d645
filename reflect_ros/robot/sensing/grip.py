"""Grasps, slips and releases, from the gap between the fingers alone.

Robotiq's ROS driver exports no object status, and reports a good grasp as an aborted goal. So
fingers that close and stall hold something, and fingers that shut hold nothing.
"""

from collections import deque
from statistics import median

from reflect_ros.model.robot import Grip, RobotEvent, RobotEventKind

# Openings are fractions of the stroke: on a 2F-85, 0.01 is 0.85 mm, or two encoder counts.
SHUT = 0.025
WIDE_OPEN = 0.95
TRAVEL = 0.05
"""The least movement that is a command rather than noise or a soft object giving way."""
STILL = 0.02
"""Fingers that stay within this for `SETTLING` seconds have stopped.

At their slowest they cover 0.06 of the stroke in that time.
"""
SETTLING = 0.25
SMOOTHING = 0.04
"""Seconds of readings, and never fewer than three, whose median is taken as the opening."""


class GripTracker:
    def __init__(self) -> None:
        self.grip = Grip.UNKNOWN
        self.opening: float | None = None
        self._readings: deque[tuple[float, float]] = deque()
        self._still_since = 0.0
        self._still_at = 0.0
        self._turning_point = 0.0
        """While holding, where the fingers rested; else their widest since the last event."""
        self._last_held = 0.0
        """When the fingers were last seen at the width of what they hold."""

    @property
    def may_hold(self) -> bool:
        """Something is between the fingers, or may be: a grasp takes a moment to be sure of."""
        return self.opening is not None and (self.grip is not Grip.EMPTY or self.grasping)

    @property
    def grasping(self) -> bool:
        """The fingers are closing, or have only just stopped."""
        if self.opening is None or self.grip is Grip.HOLDING:
            return False
        return self._turning_point - self.opening > TRAVEL

    def update(self, stamp: float, reading: float) -> RobotEvent | None:
        """Takes an opening from 0 to 1. An event is stamped when it happened, a little earlier."""
        stamp, opening = self._smoothed(stamp, reading)
        if self.opening is None or abs(opening - self._still_at) > STILL:
            self._still_since, self._still_at = stamp, opening
        self.opening = opening
        if len(self._readings) < 3:
            self._turning_point = opening
            return None
        if self.grip is Grip.HOLDING:
            return self._while_holding(stamp, opening)
        return self._while_free(stamp, opening)

    def _smoothed(self, stamp: float, reading: float) -> tuple[float, float]:
        readings = self._readings
        readings.append((stamp, reading))
        while len(readings) > 3 and stamp - readings[0][0] > SMOOTHING:
            readings.popleft()
        return readings[len(readings) // 2][0], median(value for _, value in readings)

    def _stopped(self, stamp: float) -> bool:
        return stamp - self._still_since >= SETTLING

    def _while_free(self, stamp: float, opening: float) -> RobotEvent | None:
        if self._turning_point - opening > TRAVEL:
            if opening < SHUT:
                return self._become(Grip.EMPTY, opening, stamp, RobotEventKind.EMPTY_GRASP)
            if self._stopped(stamp):
                self._last_held = stamp
                return self._become(Grip.HOLDING, opening, self._still_since, RobotEventKind.GRASP)
        elif self.grip is Grip.EMPTY:
            self._turning_point = max(self._turning_point, opening)
        # Fingers first seen part open may or may not hold something, until they move.
        elif not SHUT <= opening <= WIDE_OPEN or opening - self._turning_point > TRAVEL:
            self.grip = Grip.EMPTY
        return None

    def _while_holding(self, stamp: float, opening: float) -> RobotEvent | None:
        moved = opening - self._turning_point
        if moved > TRAVEL:
            return self._become(Grip.EMPTY, opening, self._last_held, RobotEventKind.RELEASE)
        if opening < SHUT and moved < -STILL:
            return self._become(Grip.EMPTY, opening, self._last_held, RobotEventKind.SLIP)
        if moved < -STILL and self._stopped(stamp):  # The object gave way or shifted.
            self._turning_point = opening
        if abs(moved) <= STILL:
            self._last_held = stamp
        return None

    def _become(self, grip: Grip, opening: float, stamp: float, kind: RobotEventKind) -> RobotEvent:
        self.grip, self._turning_point = grip, opening
        return RobotEvent(stamp, kind)
