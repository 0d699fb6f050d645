"""In: the skill library's YAML files and objects' names. Out: facts, beliefs and operators.

These are the types that every later stage works with.
"""

from reflect_ros.reasoning.domain.beliefs import (
    GRIPPER,
    NEIGHBOURS,
    PLACE,
    Belief,
    BeliefState,
    Slot,
)
from reflect_ros.reasoning.domain.error_codes import NOT_ALLOWED, REFUSALS, STALE_SCENE, STOPS
from reflect_ros.reasoning.domain.facts import (
    AT,
    BESIDE,
    CLOSED,
    EMPTY,
    FILLED,
    GRIPPER_EMPTY,
    HELD,
    INSIDE,
    ON_TOP_OF,
    PLACES,
    SLICED,
    TURNED_ON,
    Fact,
    listed,
    sentence,
    the,
)
from reflect_ros.reasoning.domain.library import (
    OPPOSITE_SKILLS,
    Library,
    Skill,
    load_library,
    require_skills,
    wording_pattern,
)
from reflect_ros.reasoning.domain.names import PRONOUNS, Names, bare, is_unnamed, plain
from reflect_ros.reasoning.domain.operators import Domain, GroundRule, Obstacle, Operator

__all__ = [
    "AT",
    "BESIDE",
    "CLOSED",
    "EMPTY",
    "FILLED",
    "GRIPPER",
    "GRIPPER_EMPTY",
    "HELD",
    "INSIDE",
    "NEIGHBOURS",
    "NOT_ALLOWED",
    "ON_TOP_OF",
    "OPPOSITE_SKILLS",
    "PLACE",
    "PLACES",
    "PRONOUNS",
    "REFUSALS",
    "SLICED",
    "STALE_SCENE",
    "STOPS",
    "TURNED_ON",
    "Belief",
    "BeliefState",
    "Domain",
    "Fact",
    "GroundRule",
    "Library",
    "Names",
    "Obstacle",
    "Operator",
    "Skill",
    "Slot",
    "bare",
    "is_unnamed",
    "listed",
    "load_library",
    "plain",
    "require_skills",
    "sentence",
    "the",
    "wording_pattern",
]
