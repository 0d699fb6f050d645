"""A view and its detections in; one `Observation` per object, with mask and cloud, out.

Also the change mask, which decides when a detection pass is needed.
"""

from reflect_ros.perception.segmentation.change import ChangeDetector
from reflect_ros.perception.segmentation.fragments import LARGEST_UNNAMED, merge_fragments
from reflect_ros.perception.segmentation.instances import find_observations
from reflect_ros.perception.segmentation.masks import assign_cells, mask_box
from reflect_ros.perception.segmentation.observation import (
    SAME_COLORS,
    SIMILAR_COLORS,
    VOXEL,
    Cloud,
    Observation,
    observe_mask,
)
from reflect_ros.perception.segmentation.parts import find_parts

__all__ = [
    "LARGEST_UNNAMED",
    "SAME_COLORS",
    "SIMILAR_COLORS",
    "VOXEL",
    "ChangeDetector",
    "Cloud",
    "Observation",
    "assign_cells",
    "find_observations",
    "find_parts",
    "mask_box",
    "merge_fragments",
    "observe_mask",
]
