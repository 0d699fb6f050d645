"""The eight relations, from shapes. Up is the graph's z axis; left and right are the camera's."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from reflect_ros.model.scene import Predicate
from reflect_ros.perception.geometry import (
    COMPASS,
    Array,
    Polygon,
    Shape,
    Surface,
    View,
    outline,
    separation,
    signed_distance,
    widths,
    within,
)

Key = TypeVar("Key")

CONTACT = 0.05
"""The paper's threshold. It also spans an object's underside, which a camera above cannot see."""
NEAR = 0.10
DIRECTIONAL_RANGE = 0.40
VERTICAL, SIDEWAYS = 0.9, 0.8
"""The paper's thresholds on the components of the unit vector between two objects."""
SLACK = 0.015
"""How far a measured edge may be from the true one."""
HIDDEN_OUTLINE, HIDDEN_AREA = 0.25, 0.15
"""An object is occluded when something nearer covers these shares of it in the image."""
RINGS = np.sqrt([1 / 6, 3 / 6, 5 / 6])
"""Scaled copies of an outline that stand for equal parts of its area."""


def find_supports(
    subject: Shape, others: Mapping[Key, Shape], surface: Surface | None, view: View
) -> list[tuple[Predicate, Key]]:
    """What an object is directly inside or on top of. The surface is not among the answers."""
    around = [key for key, other in others.items() if _inside(subject, other)]
    height = np.inf if surface is None else subject.low - surface.level_under(subject.center)
    bases = _bases(subject, {key: others[key] for key in others if key not in around}, height, view)
    if not around:
        return [(Predicate.ON_TOP_OF, key) for key in bases]
    container = min(around, key=lambda key: others[key].area)
    stacked = [key for key in bases if _inside(others[key], others[container])]
    return [(Predicate.INSIDE, container), *((Predicate.ON_TOP_OF, key) for key in stacked)]


def on_surface(subject: Shape, surface: Surface) -> bool:
    """Whether an object with no other support stands on the surface."""
    level = surface.level_under(subject.center)
    unseen = max(CONTACT, widths(subject.footprint)[0] / 2)
    return bool(subject.low - level < unseen and subject.center[2] > level - SLACK)


def fits_into(subject: Shape, container: Shape) -> bool:
    return container.opening is not None and subject.area < container.area


def _inside(subject: Shape, container: Shape) -> bool:
    if container.opening is None or not fits_into(subject, container):
        return False
    # Part of a rim may be hidden, or lost against a table of its colour.
    is_over = signed_distance(container.footprint, subject.center) > SLACK
    is_over = is_over or signed_distance(container.opening, subject.center) >= 0
    if not is_over or subject.center[2] < container.low:
        return False
    # An object that fits through the opening cannot lie on the rim, even if its bottom seems high.
    fits = widths(subject.footprint)[1] < widths(container.opening)[0] - SLACK
    return subject.low < container.top + (CONTACT / 2 if fits else -SLACK)


def _bases(subject: Shape, others: Mapping[Key, Shape], height: float, view: View) -> list[Key]:
    """The objects that touch the subject from below and support it stably.

    `height` is that of the subject's underside above the table.
    """
    under = {
        key: other
        for key, other in others.items()
        if _beneath(other, subject)
        and separation(subject.footprint, other.footprint) < SLACK / 2
        and _reaches(other, subject, view)
    }
    touching = {
        key: other
        for key, other in under.items()
        if not any(_carries(other, rest) for rest in under.values())
    }
    # An object well above the surface must rest on something, however little of that is seen.
    is_raised = height > np.clip(0.6 * widths(subject.footprint)[0], 2 * SLACK, CONTACT)
    if is_raised or not touching:
        return list(touching)
    stance = outline(np.concatenate([other.footprint for other in touching.values()]))
    steady = signed_distance(stance, subject.center) > (-SLACK if height > SLACK else 0)
    return list(touching) if steady else []


def _reaches(base: Shape, subject: Shape, view: View) -> bool:
    """Whether a base's top meets an object's bottom, or may continue up behind its overhang."""
    gap = subject.low - base.top
    if not CONTACT <= gap < 2 * CONTACT:
        return -1.5 * SLACK < gap < CONTACT
    higher = base.points[base.points[:, 2] > base.top - SLACK] + [0, 0, SLACK]
    hidden = within(outline(view.project(subject.points)[0]), view.project(higher)[0])
    return bool(hidden.mean() > 0.5)


def _carries(lower: Shape, upper: Shape) -> bool:
    return _beneath(lower, upper) and separation(lower.footprint, upper.footprint) < SLACK


def _beneath(lower: Shape, upper: Shape) -> bool:
    """Whether one object lies lower than another by more than the noise of either."""
    return lower.top < upper.center[2] and lower.center[2] < upper.low + SLACK


def spatial_relations(subject: Shape, other: Shape, view: View) -> list[tuple[Predicate, bool]]:
    """The relations of two objects, neither supporting the other. True marks a reversed one."""
    apart = np.maximum(subject.bounds[0] - other.bounds[1], other.bounds[0] - subject.bounds[1])
    if apart.max() > DIRECTIONAL_RANGE:
        return []
    gap = np.hypot(max(0.0, separation(subject.footprint, other.footprint)), max(0.0, apart[2]))
    if gap > DIRECTIONAL_RANGE:
        return []
    found = [(Predicate.NEAR, False)] if gap < NEAR else []
    offset = subject.center - other.center
    direction = offset / (np.linalg.norm(offset) + 1e-9)
    rightward = direction @ view.pose[:3, 0]
    if abs(direction[2]) > VERTICAL:
        found.append((Predicate.ABOVE if direction[2] > 0 else Predicate.BELOW, False))
    elif abs(rightward) > SIDEWAYS:
        found.append((Predicate.RIGHT_OF if rightward > 0 else Predicate.LEFT_OF, False))
    if occludes(subject, other, view):
        found.append((Predicate.OCCLUDING, False))
    elif occludes(other, subject, view):
        found.append((Predicate.OCCLUDING, True))
    return found


def occludes(front: Shape, back: Shape, view: View) -> bool:
    front_pixels, front_depths = view.project(front.points)
    back_pixels, back_depths = view.project(back.points)
    margin = 3 * view.stride
    cover = outline((outline(front_pixels)[:, None] + margin * COMPASS.T).reshape(-1, 2))
    border = _along(outline(back_pixels))
    covered = within(cover, border)
    middle = border.mean(axis=0)
    interior = (middle + RINGS[:, None, None] * (border - middle)).reshape(-1, 2)
    much = covered.mean() > HIDDEN_OUTLINE or within(cover, interior).mean() > HIDDEN_AREA
    if not (much and covered.any()):
        return False
    # Which is nearer is decided where they meet in the image, not by their centres.
    meeting = border[covered].mean(axis=0)
    front_depth, back_depth = (
        np.median(depths[np.argsort(np.linalg.norm(pixels - meeting, axis=1))[:9]])
        for pixels, depths in ((front_pixels, front_depths), (back_pixels, back_depths))
    )
    return bool(front_depth < back_depth - SLACK)


def _along(polygon: Polygon) -> Array:
    """Points spread evenly around an outline."""
    closed = np.vstack([polygon, polygon[:1]])
    covered = np.append(0, np.linalg.norm(np.diff(closed, axis=0), axis=1).cumsum())
    steps = np.linspace(0, covered[-1], 60, endpoint=False)
    return np.column_stack([np.interp(steps, covered, side) for side in closed.T])
