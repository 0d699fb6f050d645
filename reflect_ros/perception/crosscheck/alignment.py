"""Whether the camera and the joints describe one cell, and the likely cause if they do not."""

from collections import deque
from collections.abc import Iterator

from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.perception.crosscheck.arm_fit import ArmFit, fit_arm
from reflect_ros.perception.crosscheck.clock_offset import TELLING_TRAVEL, ClockCheck
from reflect_ros.perception.crosscheck.color_alignment import ColorAlignment
from reflect_ros.perception.crosscheck.doubt import Agreement, Doubt
from reflect_ros.perception.crosscheck.fixed_world import FEWEST_MATCHES, Landmarks, Matches
from reflect_ros.perception.crosscheck.snapshot import Snapshot
from reflect_ros.perception.crosscheck.stray_motion import StrayMotion

HISTORY_PERIOD, HISTORY = 0.5, 40
LATENCY = 0.2
"""Seconds by which the stamps of a sound cell's camera and joints may be out of step."""

NEVER_SEEN = (
    "The picture does not show the arm where its joints put it. The likely cause is the camera's "
    "pose (calibration or frame); else its camera info, depth or clock, another arm model than a "
    "UR5e, or another arm's joints.",
    "Calibrate the camera, and check camera.pose, topics.joints and the arm's model.",
)
NO_LONGER_SEEN = (
    "The picture no longer shows the arm where its joints put it: the camera's pose has changed, "
    "its calibration is poor, its clock is off, or its depth or the joints are stuck.",
    "Check the camera's mount and both drivers, and calibrate the camera again.",
)
WORLD_MOVED = (
    "The whole scene has shifted in the picture: the camera was moved, or its pose is wrong.",
    "Fasten the camera and calibrate its pose again.",
)
COLOR_APART = (
    "The camera's colour does not show the arm where its depth does: the colour is frozen, late, "
    "washed out by light, not aligned, or from another camera.",
    "Check topics.color and topics.depth, and have the driver align the depth.",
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
        self._reference = Landmarks(first)
        self.history: deque[Snapshot] = deque([first], maxlen=HISTORY)
        self._clocks = ClockCheck(start, calibration_error)
        self._color_alignment = ColorAlignment(calibration_error)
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
        self._arm.add(now.stamp, fit.agreement)
        if now.has_arm and before.has_arm:
            self._stray.add(now, before, fit.is_plain)
        is_undoubted = self._arm.since == now.stamp
        self.is_confirmed |= is_undoubted
        self._was_plain |= is_undoubted and fit.is_plain
        self._clocks.note(now, fit.agreement)
        if now.frame.on_wrist and not now.arm_moved_since(before):
            self._world.add(now.stamp, Agreement.UNCLEAR)  # One chance mismatch must not add up.
        elif is_due or now.frame.on_wrist:
            self._check_world(now, fit.agreement is Agreement.AGREES)
        if is_due:
            self._color.add(now.stamp, self._color_agreement(now, fit))
            self.history.append(now)
            self._clocks.add(self.history, self._arm.is_fault and self._arm.is_suspect)

    def _color_agreement(self, now: Snapshot, fit: ArmFit) -> Agreement:
        if not fit.is_plain:
            return Agreement.UNCLEAR
        # Depth is least exact at edges, and a short move shows nothing but edges.
        earlier = (each for each in reversed(self.history) if each.has_arm)
        apart = (each for each in earlier if now.tool_distance(each) > TELLING_TRAVEL)
        before = next(apart, None)
        return self._color_alignment.add(now, before, fit.depth) if before else Agreement.UNCLEAR

    def _faults(self) -> Iterator[tuple[float, Sense, tuple[str, str]]]:
        if self._stray.joints_are_frozen:
            yield self._stray.joints_changed, Sense.ARM, JOINTS_FROZEN
        if self._clocks.lag:
            yield self._clocks.since, Sense.CAMERA, (self._clocks.cause, CLOCKS_FIX)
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
        landmarks, before = Landmarks(now), self._reference.snapshot
        if shows_arm or (before.pose is None) != (now.pose is None):
            self._reference = landmarks
            self._world.add(now.stamp, Agreement.AGREES if shows_arm else Agreement.UNCLEAR)
            return
        matches = Matches.between(self._reference, landmarks)
        agreement = matches.agreement(before, now, self._error)
        self._world.add(now.stamp, agreement)
        self.is_confirmed |= now.frame.on_wrist and agreement is Agreement.AGREES
        is_lost = not (len(matches.now) or now.has_view_of(before))
        is_fading = agreement is Agreement.AGREES and len(matches.now) < 2 * FEWEST_MATCHES
        # A camera with no pose has none to lose: it is as good in its new place.
        if is_lost or is_fading or (now.pose is None and self._world.is_fault):
            self._reference = landmarks
