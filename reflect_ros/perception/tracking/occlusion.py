"""What stands between the camera and a remembered thing: the arm, a known object or a stranger."""

from collections.abc import Iterable

import numpy as np

from reflect_ros.perception.geometry.arm_mask import HAND_RADIUS, ArmBody
from reflect_ros.perception.geometry.shape import Shape, in_box
from reflect_ros.perception.geometry.view import Comparison, Mask, View


def behind_arm(found: Comparison, arm: ArmBody | None) -> Mask:
    if arm is None:
        return np.zeros_like(found.covered)
    fingers = np.linalg.norm(found.hits - arm.hand, axis=1) < HAND_RADIUS
    return found.covered & (arm.covers(found.hits) | fingers)


def is_screened(
    shape: Shape,
    view: View,
    arm: ArmBody | None,
    known: Iterable[Shape] = (),
    clearance: float = 0.0,
) -> bool:
    """Whether most of a shape lies behind something over `clearance` before it, and not known."""
    found = view.compare(shape.sample)
    screened = found.covered & (np.linalg.norm(found.hits - shape.sample, axis=1) > clearance)
    if screened.mean() <= 0.5:
        return False
    screened &= ~behind_arm(found, arm)
    for other in known:
        low, high = other.bounds
        screened &= ~in_box(found.hits, low - view.tolerance, high + view.tolerance)
    return bool(screened.mean() > 0.5)
