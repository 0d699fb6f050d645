"""One body as a look finds it: its points and colours, named or not."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import open3d

from reflect_ros.model.geometry import Transform, apply
from reflect_ros.perception.detection.detections import Detection
from reflect_ros.perception.geometry.color import Colors, color_histogram
from reflect_ros.perception.geometry.shape import (
    Shape,
    measure_shape,
)
from reflect_ros.perception.geometry.view import Array, Mask, View

VOXEL = 0.005
MAX_POINTS = 1500
MIN_CELLS = 12
ADJOINING = 0.02
SPILT = 0.2
"""At most this share of a mask is taken to have spilt onto the ground."""
FLYING = 3.5
"""Points this many times farther from the middle than most are artefacts of an edge."""
SIMILAR_COLORS, SAME_COLORS = 0.5, 0.75
"""Likeness of colours: enough for two views of one object, and for two objects of one kind."""


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Array
    colors: Colors

    @classmethod
    def thinned(cls, points: Array, colors: Colors) -> "Cloud":
        """One point a voxel, without strays, and never more than MOST_POINTS."""
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points.astype(float)))
        cloud.colors = open3d.utility.Vector3dVector(colors.astype(float))
        cloud = cloud.voxel_down_sample(VOXEL)
        cloud = cloud.uniform_down_sample(1 + len(cloud.points) // MAX_POINTS)
        cloud = cloud.remove_statistical_outlier(8, 2.0)[0] if len(cloud.points) > 16 else cloud
        return cls(np.array(cloud.points), np.array(cloud.colors).astype(np.uint8))

    @cached_property
    def color_histogram(self) -> Array:
        return color_histogram(self.colors)

    def moved(self, motion: Transform) -> "Cloud":
        return Cloud(apply(motion, self.points), self.colors)

    def color_similarity(self, other: "Cloud") -> float:
        """From 0, with no colour in common, to 1."""
        return float(np.sqrt(self.color_histogram * other.color_histogram).sum())


@dataclass(frozen=True, eq=False)
class Observation:
    detection: Detection
    mask: Mask
    cloud: Cloud
    shape: Shape
    recess: bool = False

    @property
    def named(self) -> bool:
        return self.detection.named


def observe_mask(view: View, detection: Detection, mask: Mask) -> Observation | None:
    cells = np.flatnonzero(mask)
    if len(cells) < MIN_CELLS:
        return None
    points, colors = view.points.reshape(-1, 3)[cells], view.color.reshape(-1, 3)[cells]
    spread = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    near = (spread < FLYING * np.median(spread)) & ~_detached(points[:, 2])
    cloud = Cloud.thinned(points[near], colors[near])
    return Observation(detection, mask, cloud, measure_shape(cloud.points, view.eye))


def _detached(heights: Array) -> Mask:
    """A few points far below all the rest are of the ground, which the mask has spilt onto."""
    lowest = np.sort(heights)[: round(SPILT * len(heights)) + 1]
    gaps = np.flatnonzero(np.diff(lowest) > 2 * ADJOINING)
    return heights <= (lowest[gaps[-1]] if gaps.size else -np.inf)
