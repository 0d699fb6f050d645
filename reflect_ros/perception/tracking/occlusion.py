"""What stands between the camera and a remembered thing: the arm, a known object or a stranger."""

from collections.abc import Iterable

import numpy as np

from reflect_ros.perception.geometry.arm_mask import GRIPPER_RADIUS, ArmMask
from reflect_ros.perception.geometry.shape import Shape, in_box
from reflect_ros.perception.geometry.view import Comparison, Mask, View


def behind_arm(found: Comparison, arm: ArmMask | None) -> Mask:
    if arm is None:
        return np.zeros_like(found.occluded)
    fingers = np.linalg.norm(found.hits - arm.tool_point, axis=1) < GRIPPER_RADIUS
    return found.occluded & (arm.covers(found.hits) | fingers)


def is_occluded_by_unknown(
    shape: Shape,
    view: View,
    arm: ArmMask | None,
    known: Iterable[Shape] = (),
    clearance: float = 0.0,
) -> bool:
    """Whether most of a shape lies behind something over `clearance` before it, and not known."""
    found = view.compare(shape.extreme_points)
    occluded = found.occluded & (
        np.linalg.norm(found.hits - shape.extreme_points, axis=1) > clearance
    )
    if occluded.mean() <= 0.5:
        return False
    occluded &= ~behind_arm(found, arm)
    for other in known:
        low, high = other.bounds
        occluded &= ~in_box(found.hits, low - view.tolerance, high + view.tolerance)
    return bool(occluded.mean() > 0.5)
