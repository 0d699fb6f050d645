"""A skill server's side of a correction: goals go in, and motions of an `Arm` come out."""

from reflect_ros.nodes.support.skill_serving.skill_server import SkillServer

__all__ = ["SkillServer"]
