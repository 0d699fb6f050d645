"""Measures an object's points: their extent, footprint and opening."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.geometry import Transform, apply
from reflect_ros.perception.geometry.view import Array, Mask

Polygon = NDArray[np.float32]
"""The corners of a convex outline, one a row."""

OUTLIERS = 0.01
"""The share of points at each end of an axis that is ignored as noise."""
RIM_BAND = 0.3
"""The rim is this share of an object's height, measured from the top."""
SHALLOWEST_HOLLOW = 0.022
"""A shallower hollow is a plate: objects lie on it, not in it."""
FLATTEST_HOLLOW = 0.15
"""Depth over width. Anything flatter is a tray or a grate."""
LEVEL = 0.008
SAME_SURFACE = 0.01
SAME_PLACE = 0.3
"""Two boxes that share this much of their volume may be of one object."""
TAPER, STRAIGHT = 0.95, 1.3
"""Radius at the top over radius at the bottom. Blurred edges make a cylinder's about 1.1."""
KNOB = 0.35
"""A top narrower than this is the knob of a lid."""
WIDE = 0.05
"""An opening of this radius is too wide for a depth sensor to smooth over."""
AXES = np.array([axis for axis in product((-1, 0, 1), repeat=3) if any(axis)])
_BEARINGS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
COMPASS = np.array([np.cos(_BEARINGS), np.sin(_BEARINGS)])
STILL_UPRIGHT = np.cos(np.radians(35))


def translation(offset: Array) -> Transform:
    motion = np.eye(4)
    motion[:3, 3] = offset
    return motion


def in_box(points: Array, low: Array, high: Array) -> Mask:
    """Which points lie in a box. Tested per axis: NumPy reduces a short last axis slowly."""
    x, y, z = ((low[at] < points[..., at]) & (points[..., at] < high[at]) for at in range(3))
    return x & y & z


def outline(points: Array) -> Polygon:
    return cv2.convexHull(np.ascontiguousarray(points[:, :2], np.float32))[:, 0].astype(np.float32)


def signed_distance(polygon: Polygon, point: Array) -> float:
    """How far a point lies within an outline; negative outside it."""
    return cv2.pointPolygonTest(polygon, (float(point[0]), float(point[1])), measureDist=True)


def separation(first: Polygon, second: Polygon) -> float:
    """The gap between two outlines; negative where they overlap."""
    return float(((first @ COMPASS).min(axis=0) - (second @ COMPASS).max(axis=0)).max())


def widths(polygon: Polygon) -> tuple[float, float]:
    """The short and the long side of the smallest rectangle around an outline."""
    short, long = sorted(cv2.minAreaRect(polygon)[1])
    return short, long


@dataclass(frozen=True, eq=False)
class Shape:
    points: Array
    opening: Polygon | None = None
    """The outline of the rim, if the object is hollow and open at the top."""

    @cached_property
    def bounds(self) -> Array:
        """The lowest and the highest corner of the upright box."""
        return np.quantile(self.points, [OUTLIERS, 1 - OUTLIERS], axis=0)

    @cached_property
    def center(self) -> Array:
        return self.bounds.mean(axis=0)

    @cached_property
    def footprint(self) -> Polygon:
        return outline(self.points.clip(*self.bounds))

    @cached_property
    def rectangle(self) -> tuple[float, float, float]:
        """The footprint's smallest rectangle: its sides, and the heading of the side nearer x."""
        _, sides, degrees = cv2.minAreaRect(self.footprint)
        quarters = round(degrees / 90)
        along, across = np.roll(sides, quarters).tolist()
        return along, across, float(np.radians(degrees - 90 * quarters))

    @cached_property
    def extreme_points(self) -> Array:
        """The outermost point in each of 26 directions."""
        outermost = np.argmax(self.points @ AXES.T, axis=0)
        return self.points[outermost]

    @cached_property
    def area(self) -> float:
        return cv2.contourArea(self.footprint)

    @property
    def size(self) -> Array:
        return self.bounds[1] - self.bounds[0]

    @property
    def low(self) -> float:
        return float(self.bounds[0, 2])

    @property
    def top(self) -> float:
        return float(self.bounds[1, 2])

    @cached_property
    def flat(self) -> bool:
        """Whether most of its points are at one height."""
        return bool(np.ptp(np.quantile(self.points[:, 2], [0.2, 0.8])) < LEVEL)

    @cached_property
    def upside_down(self) -> bool:
        """Whether a vessel is upside down: it narrows upward, or ends in a flat base."""
        heights = (self.points[:, 2] - self.low) / max(self.size[2], 1e-6)
        if self.opening is not None or self.size[2] < SHALLOWEST_HOLLOW:
            return False
        middle, radius = cv2.minEnclosingCircle(outline(self.points[heights > 2 / 3]))
        spread = np.linalg.norm(self.points[:, :2] - middle, axis=1)
        # A median, so that a handle is not mistaken for a wide opening.
        widening = radius / np.median(spread[heights < 1 / 4])
        inner = self.points[spread < radius / 2, 2]
        closed = len(inner) > len(spread) / 20 and np.median(inner) > self.top - LEVEL
        return bool(KNOB < widening < TAPER or (closed and radius > WIDE and widening < STRAIGHT))

    def completed_bounds(self, eye: Array) -> Array:
        """Its bounds including the hidden far side, assumed symmetric about its highest points."""
        away = np.append(self.center[:2] - eye[:2], 0)
        away /= np.linalg.norm(away) + 1e-9
        asymmetry = (
            self._top_points.min(axis=0) + self._top_points.max(axis=0) - 2 * self.center
        ) * away
        growth = away * asymmetry.clip(0, self.size / 4) * (self.opening is None)
        return self.bounds + np.array([np.minimum(growth, 0), np.maximum(growth, 0)])

    @cached_property
    def _top_points(self) -> Array:
        return self.points[self.points[:, 2] >= self.top - self.size[2] / 10]

    def distance(self, point: Array) -> float:
        """From a point to the upright box; 0 within it."""
        return float(np.linalg.norm(point - point.clip(*self.bounds)))

    def moved(self, motion: Transform) -> "Shape":
        opening = None
        if self.opening is not None and motion[2, 2] > STILL_UPRIGHT:
            opening = outline(apply(motion, np.insert(self.opening, 2, self.top, axis=1)))
        return Shape(apply(motion, self.points), opening)


def measure_shape(points: Array, eye: Array) -> Shape:
    """The shape of points seen from `eye`. It is hollow if rays through its rim end well below."""
    solid = Shape(points)
    height = solid.size[2]
    rim = outline(points[points[:, 2] >= solid.top - RIM_BAND * height])
    if height < SHALLOWEST_HOLLOW or cv2.contourArea(rim) <= solid.area / 3 or eye[2] <= solid.top:
        return solid
    rays = points - eye
    level = solid.top - RIM_BAND * height / 2
    crossings = eye[:2] + rays[:, :2] * (level - eye[2]) / np.minimum(rays[:, 2:], -1e-6)
    middle = (rim.min(axis=0) + rim.max(axis=0)) / 2
    through = points[within(middle + 0.7 * (rim - middle), crossings), 2]
    if len(through) < 5:
        return solid
    least = max(SHALLOWEST_HOLLOW, 0.4 * height, FLATTEST_HOLLOW * widths(rim)[1])
    hollow = solid.top - np.quantile(through, 0.25) > least
    return replace(solid, opening=rim) if hollow else solid


def shared_volume(first: Shape, second: Shape) -> tuple[float, float]:
    """The volume that two shapes' boxes share, as a fraction of the larger and of the smaller."""
    extents = np.minimum(first.bounds[1], second.bounds[1]) - np.maximum(
        first.bounds[0], second.bounds[0]
    )
    if extents.min() < -SAME_SURFACE:
        return 0.0, 0.0
    common, *volumes = (
        float(np.prod(size + SAME_SURFACE)) for size in (extents, first.size, second.size)
    )
    return common / max(volumes), common / min(volumes)


def interpenetrate(first: Shape, second: Shape) -> bool:
    """Whether two shapes overlap more than two separate objects could."""
    if separation(first.footprint, second.footprint) > LEVEL:
        return False
    bulk = np.median(second.points, axis=0)
    return shared_volume(first, second)[1] > SAME_PLACE or not first.distance(bulk)


def within(polygon: Polygon, points: Array) -> Mask:
    edges, offsets = np.roll(polygon, -1, axis=0) - polygon, points[:, None] - polygon
    sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    return (sides.min(axis=1) >= 0) | (sides.max(axis=1) <= 0)
