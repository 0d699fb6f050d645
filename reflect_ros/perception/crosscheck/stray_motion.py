"""Whether something large that moves in the picture is the arm, away from where it should be."""

import numpy as np

from reflect_ros.perception.crosscheck.doubt import LONGEST_FINDING, LONGEST_RECOVERY
from reflect_ros.perception.crosscheck.snapshot import Snapshot, changes, nearer_points
from reflect_ros.perception.geometry import Array, Mask

STEP = 4
LARGE = 0.004
"""The share of the picture that changes between two snapshots."""
CLEARANCE, LARGEST_LOAD = 0.08, 0.35
LONG_ENOUGH = 2.0
"""Seconds."""


class StrayMotion:
    """It is the arm if it stops and starts with the joints, or if they lack even their noise."""

    def __init__(self, start: float) -> None:
        self.joints_changed = start
        """When they last changed, or were seen to be right."""
        self._while_joints_froze = self._while_plain = self._together = self._apart = 0.0
        self._last_together = -np.inf
        self._has_stopped = self._has_restarted = False

    @property
    def follows_joints(self) -> bool:
        return self._has_restarted and self._together > LONG_ENOUGH + 5 * self._apart

    @property
    def joints_are_frozen(self) -> bool:
        return self._while_joints_froze > LONG_ENOUGH

    def add(self, now: Snapshot, before: Snapshot, is_arm_plain: bool) -> None:
        """While the arm is plainly where it should be, whatever else moves is no arm."""
        is_same = np.array_equal(now.joints, before.joints)
        elapsed = min(now.stamp - before.stamp, LONGEST_FINDING)
        self._while_plain = self._while_plain + elapsed if is_arm_plain else 0.0
        # Without noise, joints at rest could otherwise be cleared only by a move, which is refused.
        if self._while_plain >= LONGEST_RECOVERY or not is_same:
            self.joints_changed, self._while_joints_froze = now.stamp, 0.0
        if is_arm_plain or not now.has_view_of(before):
            return
        changed = np.logical_and(*changes(now, before, STEP))
        moved, pixels = nearer_points(now, before, changed, STEP), changed.size
        self._while_joints_froze += elapsed * (is_same and len(moved) > LARGE * pixels)
        is_large = (_is_stray(moved, now) & _is_stray(moved, before)).sum() > LARGE * pixels
        match now.arm_moved_since(before), bool(is_large):
            case True, True:
                self._together += elapsed
                self._last_together, self._has_restarted = now.stamp, self._has_stopped
            case False, True:
                self._apart += elapsed
            case False, False:
                self._has_stopped |= now.stamp - self._last_together < LONG_ENOUGH


def _is_stray(points: Array, snapshot: Snapshot) -> Mask:
    """Which points are neither of the arm nor of any load."""
    arm = snapshot.arm(CLEARANCE)
    return ~arm.covers(points) & (np.linalg.norm(points - arm.tool_point, axis=1) > LARGEST_LOAD)
