"""An RGB-D frame or points in; projections, shapes, planes, boxes and the arm's mask out.

It runs no network and remembers nothing. Every other stage builds on it.
"""

from reflect_ros.perception.geometry.arm_mask import GRIPPER_RADIUS, ArmMask
from reflect_ros.perception.geometry.boxes import (
    box_area,
    box_union,
    iou,
    mirror_boxes,
    share_inside,
)
from reflect_ros.perception.geometry.color import (
    BINS,
    Colors,
    color_bins,
    color_histogram,
    resized,
    same_color,
)
from reflect_ros.perception.geometry.shape import (
    COMPASS,
    LEVEL,
    SAME_PLACE,
    SAME_SURFACE,
    Polygon,
    Shape,
    in_box,
    interpenetrate,
    measure_shape,
    outline,
    separation,
    shared_volume,
    signed_distance,
    translation,
    widths,
    within,
)
from reflect_ros.perception.geometry.surface import THICKNESS, Surface, find_surface, level_camera
from reflect_ros.perception.geometry.view import (
    CAMERA_AT_REST,
    NEAREST_DEPTH,
    WORKING_RANGE,
    Array,
    Comparison,
    Mask,
    View,
)

__all__ = [
    "BINS",
    "CAMERA_AT_REST",
    "COMPASS",
    "GRIPPER_RADIUS",
    "LEVEL",
    "NEAREST_DEPTH",
    "SAME_PLACE",
    "SAME_SURFACE",
    "THICKNESS",
    "WORKING_RANGE",
    "ArmMask",
    "Array",
    "Colors",
    "Comparison",
    "Mask",
    "Polygon",
    "Shape",
    "Surface",
    "View",
    "box_area",
    "box_union",
    "color_bins",
    "color_histogram",
    "find_surface",
    "in_box",
    "interpenetrate",
    "iou",
    "level_camera",
    "measure_shape",
    "mirror_boxes",
    "outline",
    "resized",
    "same_color",
    "separation",
    "share_inside",
    "shared_volume",
    "signed_distance",
    "translation",
    "widths",
    "within",
]
