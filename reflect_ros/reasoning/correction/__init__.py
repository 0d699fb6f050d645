"""In: a `Timeline` and its failure. Out: validated skill calls that reach the goal."""

from reflect_ros.reasoning.correction.planner import CorrectionPlanner, load_planner

__all__ = ["CorrectionPlanner", "load_planner"]
