"""In: a `Timeline`. Out: an `Assessment` with the verdict and, for a failure, a `Finding`.

Only rules are used here, and no model.
"""

from reflect_ros.reasoning.diagnosis.finding import PLANNING_CAUSES, THEN, Finding, kind_of
from reflect_ros.reasoning.diagnosis.unknowns import EvidenceGap, Question, unwatched
from reflect_ros.reasoning.diagnosis.verdict import Assessment, assess, check_last_step, worded

__all__ = [
    "PLANNING_CAUSES",
    "THEN",
    "Assessment",
    "EvidenceGap",
    "Finding",
    "Question",
    "assess",
    "check_last_step",
    "kind_of",
    "unwatched",
    "worded",
]
