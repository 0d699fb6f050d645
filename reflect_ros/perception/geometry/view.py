"""An RGB-D frame with its camera pose: projection, and tests of 3D points against its depth."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.geometry import Transform
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.perception.geometry.color import Colors

Array = NDArray[np.floating]
Mask = NDArray[np.bool_]

GRID_FOCAL_LENGTH = 300
"""Segmentation works on a grid whose cells are about 3 mm wide at one metre."""
NEAREST_DEPTH = 0.05
WORKING_RANGE = 2.0
CAMERA_AT_REST = 0.003
"""A camera whose pose changes less between frames, in metres or roughly radians, is at rest."""
EDGE = 0.06
"""A larger second difference of depth is an edge, not noise."""
DEPTH_TOLERANCE = 0.015
"""Two depths of one surface differ by less than this, plus the sensor's measured noise."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """For each query point, what the camera sees along the ray through it."""

    occupied: Mask
    """The ray ends at the point."""
    free: Mask
    """The ray ends beyond the point, so the point is in free space."""
    occluded: Mask
    """The ray ends before the point."""
    colors: Colors
    hits: Array
    """Where each ray ends."""

    @property
    def known(self) -> Mask:
        return self.occupied | self.free | self.occluded


class View:
    """`pose` is the camera's in the graph's frame, and `eye` is its position."""

    def __init__(self, frame: RgbdFrame, pose: Transform) -> None:
        self.frame = frame
        self.pose = pose
        self.eye = pose[:3, 3]
        camera = frame.intrinsics
        self.focal = np.array([camera.fx, camera.fy])
        self.principal = np.array([camera.cx, camera.cy])
        self.size = np.array(frame.depth.shape[::-1])
        self.stride = max(1, round(camera.fx / GRID_FOCAL_LENGTH))

    def project(self, points: Array) -> tuple[Array, Array]:
        """The pixel and the depth of each point."""
        local = (points - self.eye) @ self.pose[:3, :3]
        depth = local[:, 2]
        slopes = local[:, :2] / np.maximum(depth, NEAREST_DEPTH)[:, None]
        return slopes * self.focal + self.principal, depth

    def lift(self, pixels: NDArray[np.number], depth: Array) -> Array:
        """The point at each pixel and depth."""
        sideways = (pixels - self.principal) / self.focal * depth[..., None]
        return np.concatenate([sideways, depth[..., None]], -1) @ self.pose[:3, :3].T + self.eye

    def box_of(self, points: Array) -> Array:
        """The box around some points, as fractions of the image."""
        pixels = self.project(points)[0] / self.size
        return np.concatenate([pixels.min(axis=0), pixels.max(axis=0)]).clip(0, 1)

    def compare(self, points: Array) -> Comparison:
        pixels, expected = self.project(points)
        pixels = np.rint(pixels).astype(int)
        in_view = ((pixels >= 0) & (pixels < self.size)).all(axis=1) & (expected > NEAREST_DEPTH)
        columns, rows = (pixels * in_view[:, None]).T
        depth = self.frame.depth[rows, columns]
        known, beyond = in_view & (depth > 0), (depth - expected) / self.tolerance
        return Comparison(
            occupied=known & (np.abs(beyond) <= 1),
            free=known & (beyond > 1),
            occluded=known & (beyond < -1),
            colors=self.frame.color[rows, columns],
            hits=self.eye + (points - self.eye) * (depth / expected.clip(NEAREST_DEPTH))[:, None],
        )

    def surface_around(self, center: Array, radius: float) -> tuple[Array, Colors]:
        """About 200 of the surface points within a sphere, and their colours."""
        (pixel,), (depth,) = self.project(center[None])
        reach = self.focal * radius / max(depth, NEAREST_DEPTH)
        low, high = (
            np.rint(pixel + side * reach).clip(0, self.size).astype(int) for side in (-1, 1)
        )
        step = max(1, int(reach[0]) // 8)
        rows, columns = np.mgrid[low[1] : high[1] : step, low[0] : high[0] : step].reshape(2, -1)
        points = self.lift(np.c_[columns, rows], self.frame.depth[rows, columns])
        near = np.linalg.norm(points - center, axis=1) < radius
        return points[near], self.frame.color[rows, columns][near]

    @cached_property
    def noise(self) -> float:
        """The standard deviation of depth noise, estimated from second differences along rows."""
        step = 2 * self.stride
        depth = self.frame.depth[:: 4 * step, ::step]
        left, middle, right = depth[:, :-2], depth[:, 1:-1], depth[:, 2:]
        bends = np.abs(left + right - 2 * middle)
        bends = bends[(left * middle * right > 0) & (bends < EDGE) & (middle < WORKING_RANGE)]
        # A mean, since the median of coarsely quantised depth is 0. The factor fits a Gaussian.
        return float(bends.mean()) * np.sqrt(np.pi / 12) if bends.size else 0.0

    @property
    def tolerance(self) -> float:
        return DEPTH_TOLERANCE + self.noise

    @cached_property
    def blind(self) -> bool:
        """Whether the frame shows nothing: almost no depth, or a picture without contrast."""
        has_depth = (self.frame.depth[::16, ::16] > NEAREST_DEPTH).mean() > 0.02
        return not (has_depth and self.frame.color[::16, ::16].std(axis=(0, 1)).max() > 3)

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """Depth on the grid, smoothed in proportion to its noise."""
        coarse = cv2.medianBlur(self.frame.depth, 5)[:: self.stride, :: self.stride]
        smooth = cv2.bilateralFilter(np.ascontiguousarray(coarse), 7, 0.002 + 3 * self.noise, 2)
        return np.where(coarse > NEAREST_DEPTH, smooth, np.float32(0))

    @cached_property
    def color(self) -> Colors:
        """Colour on the grid."""
        return np.ascontiguousarray(self.frame.color[:: self.stride, :: self.stride])

    @cached_property
    def points(self) -> Array:
        """The point at each cell of the grid."""
        pixels = np.moveaxis(np.indices(self.depth.shape)[::-1], 0, -1) * self.stride
        return self.lift(pixels, self.depth).astype(np.float32)

    def cells_of(self, points: Array) -> tuple[NDArray[np.intp], ...]:
        """The row and the column of the grid at which each point shows."""
        cells = self.project(points)[0].clip(0, self.size - 1) // self.stride
        return tuple(cells.astype(int).T[::-1])

    def window(self, box: Array, margin: float = 0.0) -> tuple[slice, slice]:
        """The cells under a box, which is widened on each side by `margin` of its size."""
        cells = box.reshape(2, 2) * self.size / self.stride
        cells = cells + np.outer([-margin, margin], cells[1] - cells[0])
        (left, top), (right, bottom) = np.rint(cells).clip(0).astype(int)
        return slice(top, bottom), slice(left, right)
