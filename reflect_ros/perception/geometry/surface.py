"""Finds the supporting surface, and "up" for a camera whose pose is unknown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from reflect_ros.model.geometry import Transform
from reflect_ros.perception.geometry.view import Array, Mask, View

THICKNESS = 0.006
"""Smoothed depth points of a flat surface lie this close to its plane."""
LEVEL = np.cos(np.radians(8))
"""A supporting surface is this close to level, allowing for a poor calibration."""
UPRIGHT_CAMERA = np.array([0.0, -np.sqrt(0.5), -np.sqrt(0.5)])
"""Up, for an optical frame midway between looking ahead and looking straight down."""
ANY_UPRIGHT_CAMERA = np.cos(np.radians(65))
PLANES_TRIED = 4
MIN_POINTS, SAMPLES = 50, 2000
REFITS = 5
NEARBY = 0.6
"""Points farther from the surface's centre may be other objects at the same height."""


@dataclass(frozen=True, eq=False)
class Surface:
    normal: Array
    points: Array
    """A sample of its observed points."""

    def height(self, points: Array) -> Array:
        return points @ self.normal - self.points.mean(axis=0) @ self.normal

    def level_under(self, point: Array) -> float:
        return float(point[2] - self.height(point) / self.normal[2])


def find_surface(view: View, boxes: Sequence[Array], usable: Mask) -> Surface | None:
    """The plane at the commonest height around the boxes."""
    points, thickness = _sample(view, boxes, usable), THICKNESS + view.noise / 2
    heights = np.sort(points[:, 2])
    counts = np.searchsorted(heights, heights + 2 * thickness) - np.arange(len(heights))
    if counts.max(initial=0) < MIN_POINTS:
        return None
    lowest = heights[counts.argmax()]
    members = (points[:, 2] >= lowest) & (points[:, 2] < lowest + 2 * thickness)
    level = Surface(np.array([0.0, 0.0, 1.0]), points[members])
    tilted = _refined(level, view.points[usable], thickness)
    return tilted if tilted.normal[2] > LEVEL else level


def level_camera(view: View, boxes: Sequence[Array]) -> Transform | None:
    """A camera pose that makes the surface under the boxes level. `view` has the identity pose."""
    surface = _largest_plane(view, boxes)
    if surface is None:
        return None
    pose = np.eye(4)
    up_and_right = [surface.normal, [1, 0, 0]]
    turn = Rotation.align_vectors([[0, 0, 1], [1, 0, 0]], up_and_right, weights=[np.inf, 1])[0]
    pose[:3, :3] = turn.as_matrix()
    return pose


def _largest_plane(view: View, boxes: Sequence[Array]) -> Surface | None:
    """The largest plane around the boxes that faces an upright camera from below."""
    import open3d  # Imported late: it is slow to load, and most users of geometry do not need it.

    usable = view.depth > 0
    points, thickness = _sample(view, boxes, usable), THICKNESS + view.noise / 2
    for _ in range(PLANES_TRIED):
        if len(points) < MIN_POINTS:
            break
        open3d.utility.random.seed(0)
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
        plane, members = cloud.segment_plane(thickness, ransac_n=3, num_iterations=200)
        normal = plane[:3] * np.sign(plane @ [*view.eye, 1])
        if normal @ UPRIGHT_CAMERA > ANY_UPRIGHT_CAMERA:
            return _refined(Surface(normal, points[members]), view.points[usable], thickness)
        points = np.delete(points, members, axis=0)
    return None


def _refined(surface: Surface, points: Array, thickness: float) -> Surface:
    """Refits a plane to all nearby points that lie on it, which steadies its tilt."""
    points = points[:: 1 + len(points) // (4 * SAMPLES)].astype(float)
    points = points[np.linalg.norm(points - surface.points.mean(axis=0), axis=1) < NEARBY]
    for _ in range(REFITS):
        members = points[np.abs(surface.height(points)) < thickness]
        if len(members) < MIN_POINTS:
            break
        normal = np.linalg.eigh(np.cov(members.T))[1][:, 0]
        surface = Surface(normal * np.sign(normal @ surface.normal), members)
    return surface


def _sample(view: View, boxes: Sequence[Array], usable: Mask) -> Array:
    """Points beside and below each box, where its support shows; without boxes, of the view."""
    around = np.full(view.depth.shape, not len(boxes))
    for box in boxes:
        rows, columns = view.window(box, margin=0.4)
        around[(rows.start + rows.stop) // 2 : rows.stop, columns] = True
    for box in boxes:
        around[view.window(box)] = False
    points = view.points[around & usable]
    return points[:: 1 + len(points) // SAMPLES].astype(float)
