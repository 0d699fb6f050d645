"""Depth from a camera that does not align it, redrawn from the colour camera's viewpoint."""

import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.errors import DamagedDataError
from reflect_ros.model.geometry import Transform

FARTHEST = 100.0
"""Metres. A greater depth is no reading."""


def register_depth(
    depth: NDArray[np.float32],
    depth_matrix: NDArray[np.float64],
    color_matrix: NDArray[np.float64],
    color_size: tuple[int, int],
    color_from_depth: Transform,
) -> NDArray[np.float32]:
    """Covers the colour image, but no finer than the depth was, which would leave holes."""
    import open3d as o3d

    scale = min(1.0, depth_matrix[0, 0] / color_matrix[0, 0])
    width, height = (round(side * scale) for side in color_size)
    if not (width and height):
        raise DamagedDataError("the camera infos of colour and depth do not fit each other")
    cloud = o3d.t.geometry.PointCloud.create_from_depth_image(
        o3d.t.geometry.Image(o3d.core.Tensor.from_numpy(depth)),
        o3d.core.Tensor.from_numpy(depth_matrix),
        depth_scale=1.0,
        depth_max=FARTHEST,
    )
    if cloud.is_empty():
        return np.zeros((height, width), np.float32)
    registered = cloud.project_to_depth_image(
        width,
        height,
        o3d.core.Tensor.from_numpy(scaled(color_matrix, color_size, (width, height))),
        o3d.core.Tensor.from_numpy(color_from_depth),
        depth_scale=1.0,
        depth_max=FARTHEST,
    )
    return registered.as_tensor().numpy()[..., 0].copy()


def scaled(
    matrix: NDArray[np.float64], size: tuple[int, int], new_size: tuple[int, int]
) -> NDArray[np.float64]:
    """A camera matrix for the same view at another resolution."""
    x, y = np.divide(new_size, size)
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]]) @ matrix
