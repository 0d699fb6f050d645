"""A colour image and the task's targets in; labelled boxes (`Detection`) out."""

from reflect_ros.perception.detection.closeup import (
    enlarged,
    into_window,
    needs_closeup,
    window_around,
)
from reflect_ros.perception.detection.detections import (
    CERTAIN,
    NESTED,
    SAME_BOX,
    Detection,
    candidates,
    distinct,
)
from reflect_ros.perception.detection.recognizer import ANYTHING, PROMPT, Recognizer

__all__ = [
    "ANYTHING",
    "CERTAIN",
    "NESTED",
    "PROMPT",
    "SAME_BOX",
    "Detection",
    "Recognizer",
    "candidates",
    "distinct",
    "enlarged",
    "into_window",
    "needs_closeup",
    "window_around",
]
