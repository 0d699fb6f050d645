"""In: a `Summary`. Out: a `Timeline` of belief states, with the faults seen on the way.

`ground` binds the task to objects and operators, and `Timeline` replays the keyframes against it.
"""

from reflect_ros.reasoning.replay.grounded_task import GroundedStep, GroundedTask, ground
from reflect_ros.reasoning.replay.obstruction import with_obstructions
from reflect_ros.reasoning.replay.timeline import (
    STOP_EVENTS,
    FaultKind,
    StepFault,
    StepRecord,
    Timeline,
    is_on_floor,
)
from reflect_ros.reasoning.replay.visibility import is_blind, is_blind_handling

__all__ = [
    "STOP_EVENTS",
    "FaultKind",
    "GroundedStep",
    "GroundedTask",
    "StepFault",
    "StepRecord",
    "Timeline",
    "ground",
    "is_blind",
    "is_blind_handling",
    "is_on_floor",
    "with_obstructions",
]
