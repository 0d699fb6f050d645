"""An observation: one object instance in one frame, with its mask, cloud and shape."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import open3d

from reflect_ros.model.geometry import Transform, apply
from reflect_ros.perception.detection import Detection
from reflect_ros.perception.geometry import (
    Array,
    Colors,
    Mask,
    Shape,
    View,
    color_histogram,
    measure_shape,
)

VOXEL = 0.005
MAX_POINTS = 1500
MIN_CELLS = 12
ADJOINING = 0.02
LEAKED = 0.2
"""At most this share of a mask is assumed to have leaked onto the surface below."""
FLYING = 3.5
"""Points this many times the median distance from the centre are flying pixels."""
SIMILAR_COLORS, SAME_COLORS = 0.5, 0.75
"""Colour similarity expected of two views of one object, and of two objects of one kind."""


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Array
    colors: Colors

    @classmethod
    def thinned(cls, points: Array, colors: Colors) -> "Cloud":
        """Downsamples to one point per voxel and at most MAX_POINTS, and removes outliers."""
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
        """The Bhattacharyya coefficient of the histograms: 0 with no colour in common, up to 1."""
        return float(np.sqrt(self.color_histogram * other.color_histogram).sum())


@dataclass(frozen=True, eq=False)
class Observation:
    detection: Detection
    mask: Mask
    cloud: Cloud
    shape: Shape
    recess: bool = False
    """It is a basin in the surface, so its shape includes a rim that its cloud lacks."""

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
    """Marks a few points far below the rest, where the mask has leaked onto the surface."""
    lowest = np.sort(heights)[: round(LEAKED * len(heights)) + 1]
    gaps = np.flatnonzero(np.diff(lowest) > 2 * ADJOINING)
    return heights <= (lowest[gaps[-1]] if gaps.size else -np.inf)
