"""Views, observations and robot reports in; tracks with stable names and states out.

`Memory` owns the tracks: nothing else changes one.
"""

from reflect_ros.perception.tracking.entity import Entity
from reflect_ros.perception.tracking.expected import merge_known_pieces, with_expected_boxes
from reflect_ros.perception.tracking.fixtures import TrackedFixture, swept_points
from reflect_ros.perception.tracking.grasp import GraspTracker
from reflect_ros.perception.tracking.lifecycle import Placement
from reflect_ros.perception.tracking.memory import Memory
from reflect_ros.perception.tracking.naming import Namer
from reflect_ros.perception.tracking.object_states import StateClassifier
from reflect_ros.perception.tracking.occlusion import is_occluded_by_unknown
from reflect_ros.perception.tracking.track import Track

__all__ = [
    "Entity",
    "GraspTracker",
    "Memory",
    "Namer",
    "Placement",
    "StateClassifier",
    "Track",
    "TrackedFixture",
    "is_occluded_by_unknown",
    "merge_known_pieces",
    "swept_points",
    "with_expected_boxes",
]
