"""Whether the camera and the joints describe one cell, and the likely cause if they do not."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from reflect_ros.model.kinematics import link_frames
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.perception.crosscheck.arm_fit import ArmFit, color_follows, fit_arm
from reflect_ros.perception.crosscheck.doubt import Agreement, Doubt
from reflect_ros.perception.crosscheck.fixed_world import FEWEST_MATCHES, Landmarks, Matches
from reflect_ros.perception.crosscheck.snapshot import Snapshot
from reflect_ros.perception.crosscheck.stray_motion import StrayMotion
from reflect_ros.perception.view import Array

HISTORY_PERIOD, HISTORY = 0.5, 40
LATENCY = 0.2
"""Seconds by which the stamps of a sound cell's camera and joints may be out of step."""
LAGS, LAGS_PERIOD = np.geomspace(0.3, 10, 24), 2.0
TELLING_TRAVEL = 0.1
"""Metres. An arm that has moved less looks the same now as it did."""

NEVER_SEEN = (
    "The picture does not show the arm where its joints put it. The likely cause is the camera's "
    "pose (calibration or frame); else its camera info or depth, another arm model than a UR5e, "
    "or another arm's joints.",
    "Calibrate the camera, and check camera.pose, topics.joints and the arm's model.",
)
NO_LONGER_SEEN = (
    "The picture no longer shows the arm where its joints put it: the camera's pose has changed, "
    "its calibration is poor, or its depth or the joints are stuck.",
    "Check the camera's mount and both drivers, and calibrate the camera again.",
)
WORLD_MOVED = (
    "The whole scene has shifted in the picture: the camera was moved, or its pose is wrong.",
    "Fasten the camera and calibrate its pose again.",
)
COLOR_APART = (
    "The camera's colour does not show the arm where its depth does: the colour is frozen, late, "
    "not aligned or from another camera.",
    "Check topics.color and topics.depth, and restart the camera's driver.",
)
JOINTS_FROZEN = (
    "The joint states do not change at all while something as large as the arm moves: "
    "they are frozen, or not this arm's.",
    "Restart the arm's driver, and check topics.joints.",
)
CLOCKS_FIX = "Synchronise the computers' clocks, and check how both drivers stamp their messages."


class Alignment:
    """The arm decides while it is in view. Otherwise the fixed world must stay fixed."""

    def __init__(self, first: Snapshot, start: float, calibration_error: float) -> None:
        self._start, self._error = start, calibration_error
        self._arm, self._color, self._world = (Doubt(start) for _ in range(3))
        self._stray = StrayMotion(start)
        self._reference = Landmarks(first, calibration_error)
        self.history: deque[Snapshot] = deque([first], maxlen=HISTORY)
        self._agreed: deque[Snapshot] = deque(maxlen=HISTORY)
        """Those of the history in which the arm was seen."""
        self._disagreed: deque[float] = deque(maxlen=HISTORY)
        self._lag: float | None = None
        """By how much the picture was found to trail the joints."""
        self._lagging_since = self._lags_tried = start
        self.is_confirmed = False
        self._was_plain = False

    @property
    def is_suspect(self) -> bool:
        return any(doubt.is_suspect for doubt in (self._arm, self._color, self._world))

    @property
    def doubted_since(self) -> float:
        return max(self._arm.since, self._world.since) if self.is_confirmed else self._start

    @property
    def fault(self) -> SenseFault | None:
        """The most telling cause, from the earliest time that any check gives."""
        found = list(self._faults())
        if not found:
            return None
        _, sense, (cause, fix) = found[0]
        return SenseFault(min(since for since, _, _ in found), sense, cause, fix)

    def add(self, now: Snapshot, before: Snapshot) -> None:
        is_due = now.stamp - self.history[-1].stamp >= HISTORY_PERIOD
        fit = self._fit(now, before) if now.has_arm else ArmFit(Agreement.UNCLEAR)
        agrees = fit.agreement is Agreement.AGREES
        self._arm.add(now.stamp, fit.agreement)
        if now.has_arm and before.has_arm:
            self._stray.add(now, before, fit.is_plain)
        is_undoubted = self._arm.since == now.stamp
        self.is_confirmed |= is_undoubted
        self._was_plain |= is_undoubted and fit.is_plain
        if is_due:
            earlier = self.history[max(len(self.history) - 3, 0)]
            self._color.add(now.stamp, color_follows(fit, now.view, earlier.view))
            self._check_world(now, agrees)
            self.history.append(now)
            self._agreed.extend([now] * agrees)
            self._disagreed.extend([now.stamp] * self._arm.is_suspect)
            self._check_clocks(now, agrees)

    def _faults(self) -> Iterator[tuple[float, Sense, tuple[str, str]]]:
        if self._stray.joints_are_frozen:
            yield self._stray.joints_changed, Sense.ARM, JOINTS_FROZEN
        if self._lag is not None:
            cause = (
                f"The picture shows the arm where its joints put it {abs(self._lag):.1f} s "
                f"{'earlier' if self._lag > 0 else 'later'}: the camera's and the arm's clocks "
                "differ, or a stream is delayed or stuck."
            )
            yield self._lagging_since, Sense.CAMERA, (cause, CLOCKS_FIX)
        if self._world.is_fault:
            yield self._world.since, Sense.CAMERA, WORLD_MOVED
        if self._arm.is_fault or (self._stray.follows_joints and not self.is_confirmed):
            since = self._arm.since if self._was_plain else self._start
            yield since, Sense.CAMERA, NO_LONGER_SEEN if self._was_plain else NEVER_SEEN
        if self._color.is_fault:
            yield self._color.since, Sense.CAMERA, COLOR_APART

    def _fit(self, now: Snapshot, before: Snapshot) -> ArmFit:
        fit = fit_arm(now.view, now.joints, self._error)
        if fit.agreement is not Agreement.DISAGREES or not now.arm_moved_since(before):
            return fit
        velocity = (now.joints - before.joints) / (now.stamp - before.stamp)
        for share in (-0.5, 0.5, -1, 1):
            retimed = fit_arm(now.view, now.joints + share * LATENCY * velocity, self._error)
            if retimed.agreement is Agreement.AGREES:
                return retimed
        return fit

    def _check_world(self, now: Snapshot, shows_arm: bool) -> None:
        landmarks, before = Landmarks(now, self._error), self._reference.snapshot
        if shows_arm or (before.pose is None) != (now.pose is None):
            self._reference = landmarks
            self._world.add(now.stamp, Agreement.AGREES if shows_arm else Agreement.UNCLEAR)
            return
        matches = Matches.between(self._reference, landmarks)
        agreement = matches.agreement(before, now, self._error)
        self._world.add(now.stamp, agreement)
        self.is_confirmed |= now.frame.on_wrist and agreement is Agreement.AGREES
        has_moved_on = not np.allclose(before.view.pose, now.view.pose)
        is_outdated = len(matches.now) < 2 * FEWEST_MATCHES and (
            has_moved_on or agreement is Agreement.AGREES
        )
        # A camera with no pose has none to lose: it is as good in its new place.
        if is_outdated or (now.pose is None and self._world.is_fault):
            self._reference = landmarks

    def _check_clocks(self, now: Snapshot, shows_arm: bool) -> None:
        """Out of step, the two still agree whenever the arm rests, and that proves nothing."""
        is_due = now.stamp - self._lags_tried >= LAGS_PERIOD
        if self._lag is None and self._arm.is_fault and self._arm.is_suspect and is_due:
            self._lag, self._lags_tried = self._fitting_lag(), now.stamp
            if lag := self._lag:
                in_step = (each.stamp for each in self._agreed if self._is_in_step(each, lag))
                self._lagging_since = max(in_step, default=self._start)
        elif self._lag and shows_arm and self._is_in_step(now, self._lag):
            self._lag = None

    def _is_in_step(self, agreed: Snapshot, lag: float) -> bool:
        """Whether the arm had just moved, for longer than the lag, with no disagreement."""
        since = agreed.stamp - 2 * abs(lag)
        is_clean = not any(since <= stamp <= agreed.stamp for stamp in self._disagreed)
        return is_clean and since > self._start and self._tells_apart(agreed, lag)

    def _fitting_lag(self) -> float | None:
        """The middle one of the lags under which a moving arm is plainly where it should be."""
        history = [each for each in self.history if each.has_arm]

        def fits(lag: float) -> bool:
            latest = [each for each in history if each.stamp <= history[-1].stamp + min(lag, 0)][
                -5:
            ]
            telling = [each for each in latest if each not in self._agreed]
            return (
                len(telling) >= 3
                and all(
                    fit_arm(each.view, self._joints_at(each.stamp - lag), self._error).is_plain
                    for each in latest
                )
                and self._tells_apart(latest[-1], latest[-1].stamp - latest[0].stamp)
            )

        fitting = [lag for lag in (*-LAGS[::-1], *LAGS) if fits(lag)]
        return float(fitting[len(fitting) // 2]) if fitting else None

    def _joints_at(self, stamp: float) -> Array:
        history = [each for each in self.history if each.has_arm]
        stamps, angles = [each.stamp for each in history], [each.joints for each in history]
        return np.array([np.interp(stamp, stamps, joint) for joint in np.transpose(angles)])

    def _tells_apart(self, snapshot: Snapshot, lag: float) -> bool:
        earlier = self._joints_at(snapshot.stamp - abs(lag))
        wrist, was = (link_frames(each.tolist())[4, :3, 3] for each in (snapshot.joints, earlier))
        return bool(np.linalg.norm(wrist - was) > TELLING_TRAVEL)
