"""The explainer's side of a correction: a plan goes in, and approved skill goals come out."""

from reflect_ros.nodes.support.corrections.corrector import Corrector

__all__ = ["Corrector"]
