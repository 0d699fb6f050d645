"""In: a task's goal and steps in plain English. Out: goal facts, skill matches and targets.

Targets are the objects and states that perception must detect.
"""

from reflect_ros.reasoning.language.detection_targets import targets
from reflect_ros.reasoning.language.goal import Goal, parse_goal
from reflect_ros.reasoning.language.goal_facts import goal_interpretations
from reflect_ros.reasoning.language.quantities import MAX_INTERPRETATIONS
from reflect_ros.reasoning.language.similarity import Embedder
from reflect_ros.reasoning.language.wordings import REQUEST, Action, match_step, match_wording

__all__ = [
    "MAX_INTERPRETATIONS",
    "REQUEST",
    "Action",
    "Embedder",
    "Goal",
    "goal_interpretations",
    "match_step",
    "match_wording",
    "parse_goal",
    "targets",
]
