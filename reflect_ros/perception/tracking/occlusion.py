"""Whether a remembered object is hidden by the arm, by a known object or by something unknown."""

from collections.abc import Iterable

import numpy as np

from reflect_ros.perception.geometry import (
    GRIPPER_RADIUS,
    ArmMask,
    Comparison,
    Mask,
    Shape,
    View,
    in_box,
)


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
    """Whether most of a shape is hidden by something unknown, over `clearance` in front of it."""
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
