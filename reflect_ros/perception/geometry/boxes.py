"""Boxes in an image: left, top, right, bottom. Arrays of them broadcast against each other."""

import numpy as np

from reflect_ros.perception.geometry.view import Array


def box_area(boxes: Array) -> Array:
    return (boxes[..., 2:] - boxes[..., :2]).clip(0).prod(axis=-1)


def iou(first: Array, second: Array) -> Array:
    """Intersection over union."""
    shared = _shared_area(first, second)
    return shared / (box_area(first) + box_area(second) - shared + 1e-12)


def share_inside(inner: Array, outer: Array) -> Array:
    return _shared_area(inner, outer) / (box_area(inner) + 1e-12)


def box_union(first: Array, second: Array) -> Array:
    return np.append(np.minimum(first, second)[:2], np.maximum(first, second)[2:])


def mirror_boxes(boxes: Array) -> Array:
    """Boxes, in fractions of an image, after it is flipped from left to right."""
    return boxes[..., [2, 1, 0, 3]] * [-1, 1, -1, 1] + [1, 0, 1, 0]


def _shared_area(first: Array, second: Array) -> Array:
    near, far = np.maximum(first, second)[..., :2], np.minimum(first, second)[..., 2:]
    return (far - near).clip(0).prod(axis=-1)
