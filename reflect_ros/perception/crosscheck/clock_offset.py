"""Whether the picture shows the arm where its joints put it at another time."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from reflect_ros.model.kinematics import link_frames
from reflect_ros.perception.crosscheck.arm_fit import fit_arm
from reflect_ros.perception.crosscheck.doubt import Agreement
from reflect_ros.perception.crosscheck.snapshot import Snapshot
from reflect_ros.perception.geometry import Array

_POSITIVE = np.r_[np.arange(0.3, 3, 0.1), np.arange(3, 10, 0.25)]
LAGS = np.r_[-_POSITIVE[::-1], _POSITIVE]
SEARCH_PERIOD = 2.0
PICTURES = 4
FINDINGS_KEPT = 200
TELLING_TRAVEL = 0.1
"""Metres. An arm that has moved less looks the same now as it did."""


class ClockCheck:
    """Out of step, picture and joints still agree whenever the arm rests, which proves nothing."""

    def __init__(self, start: float, calibration_error: float) -> None:
        self.lag = 0.0
        """Seconds by which the picture has been found to trail the joints."""
        self.since = self._start = self._searched = start
        self._error = calibration_error
        self._joints: deque[tuple[float, ...]] = deque(maxlen=FINDINGS_KEPT)
        self._findings: deque[tuple[float, Agreement]] = deque(maxlen=FINDINGS_KEPT)

    @property
    def cause(self) -> str:
        return (
            f"The picture shows the arm where its joints put it {abs(self.lag):.1f} s "
            f"{'earlier' if self.lag > 0 else 'later'}: the camera's and the arm's clocks "
            "differ, or a stream is delayed or stuck."
        )

    def note(self, now: Snapshot, agreement: Agreement) -> None:
        if now.has_arm:
            self._joints.append((now.stamp, *now.joints))
            self._findings.append((now.stamp, agreement))

    def add(self, history: Sequence[Snapshot], is_arm_elsewhere: bool) -> None:
        now = history[-1].stamp
        if self.lag and self._is_in_step(now):
            self.lag = 0.0
        elif not self.lag and is_arm_elsewhere and now - self._searched >= SEARCH_PERIOD:
            pictures, path = [each for each in history if each.has_arm], np.array(self._joints)
            fitting = [lag for lag in LAGS if self._fits(lag, pictures, path)]
            self._searched = now
            if fitting:
                self.lag = float(fitting[len(fitting) // 2])
                in_step = (each.stamp for each in pictures if self._is_in_step(each.stamp))
                self.since = max(in_step, default=self._start)

    def _fits(self, lag: float, pictures: list[Snapshot], path: Array) -> bool:
        """Whether under this lag a moving arm, which was not where it should be, plainly is."""
        latest = [each for each in pictures if each.stamp - lag <= path[-1, 0]][-PICTURES:]
        disagreed = {stamp for stamp, found in self._findings if found is Agreement.DISAGREES}
        return (
            sum(each.stamp in disagreed for each in latest) >= PICTURES / 2
            and all(
                fit_arm(each.view, _joints_at(each.stamp - lag, path), self._error).is_plain
                for each in latest
            )
            and _travel(latest[0].stamp - lag, latest[-1].stamp - lag, path) > TELLING_TRAVEL
        )

    def _is_in_step(self, stamp: float) -> bool:
        """Whether the arm had just moved, for longer than the lag, with no disagreement."""
        since = stamp - 2 * abs(self.lag)
        found = [finding for at, finding in self._findings if since <= at <= stamp]
        return (
            since > self._start
            and found[-1:] == [Agreement.AGREES]
            and Agreement.DISAGREES not in found
            and _travel(stamp - abs(self.lag), stamp, np.array(self._joints)) > TELLING_TRAVEL
        )


def _joints_at(stamp: float, path: Array) -> Array:
    return np.array([np.interp(stamp, path[:, 0], angles) for angles in path.T[1:]])


def _travel(start: float, end: float, path: Array) -> float:
    """How far apart the wrist is at two stamps."""
    one, other = (link_frames(_joints_at(at, path).tolist())[4, :3, 3] for at in (start, end))
    return float(np.linalg.norm(one - other))
