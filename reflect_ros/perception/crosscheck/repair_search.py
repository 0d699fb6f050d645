"""Looks for the one repair under which the camera and the joints agree."""

import numpy as np

from reflect_ros.model.settings import Settings
from reflect_ros.perception.crosscheck.arm_fit import fit_arm
from reflect_ros.perception.crosscheck.doubt import Agreement
from reflect_ros.perception.crosscheck.fixed_world import BASELINE, Landmarks, Matches
from reflect_ros.perception.crosscheck.repairs import REPAIRS, Repair
from reflect_ros.perception.crosscheck.snapshot import Snapshot

PERIOD = 0.3


class RepairSearch:
    def __init__(self, settings: Settings) -> None:
        self._error = settings.perception.calibration_error
        self._tcp_offset = settings.robot.tcp_offset
        self._searched = -np.inf
        self._fitting: list[Repair] = []
        self._reference: Landmarks | None = None

    def find(self, given: Snapshot) -> Repair | None:
        """The only repair that fits, if it was the only one in the search before too."""
        if not given.has_arm or given.stamp - self._searched < PERIOD:
            return None
        self._searched, before = given.stamp, self._fitting
        self._fitting = [repair for repair in _possible(given) if self._shows_arm(repair, given)]
        if not self._fitting and given.frame.on_wrist:
            if (steady := self._steadying(given)) is None:
                self._fitting = before
                return None
            self._fitting = steady
        return before[0] if len(before) == 1 and before == self._fitting else None

    def _shows_arm(self, repair: Repair, given: Snapshot) -> bool:
        repaired = repair.applied(given, self._tcp_offset)
        return fit_arm(repaired.view, repaired.joints, self._error).is_plain

    def _steadying(self, given: Snapshot) -> list[Repair] | None:
        """Those that keep the world fixed for a wrist camera; None until it has moved enough."""
        landmarks, reference = Landmarks(given), self._reference
        if reference and np.abs(given.tool - reference.snapshot.tool).max() < BASELINE:
            return None
        self._reference = landmarks
        if reference is None:
            return None
        matches, pair = Matches.between(reference, landmarks), (reference.snapshot, given)
        repairs = _possible(given)
        repaired = ((r, [r.applied(each, self._tcp_offset) for each in pair]) for r in repairs)
        return [
            repair
            for repair, (before, now) in repaired
            if matches.agreement(before, now, self._error / 2) is Agreement.AGREES
        ]


def _possible(given: Snapshot) -> list[Repair]:
    """Radians that are taken for degrees stretch the arm out flat, where it fits any long edge."""
    could_be_degrees = np.abs(given.joints).max() > 4 * np.pi
    return [repair for repair in REPAIRS if could_be_degrees or not repair.in_degrees]
