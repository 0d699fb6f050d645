"""A `SkillCall` and a scene graph go in, and motions of an `Arm` come out."""

from reflect_ros.robot.skills.placement import (
    CLOSING_ALONG_X,
    CLOSING_ALONG_Y,
    Extent,
    free_spot,
    loose_things,
    swept,
)
from reflect_ros.robot.skills.primitives import Skills

__all__ = [
    "CLOSING_ALONG_X",
    "CLOSING_ALONG_Y",
    "Extent",
    "Skills",
    "free_spot",
    "loose_things",
    "swept",
]
