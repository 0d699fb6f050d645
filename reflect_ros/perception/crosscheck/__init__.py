"""Frames and robot reports in; the same out, repaired, with the senses that do not count."""

from reflect_ros.perception.crosscheck.checker import CheckedFrame, CrossCheck

__all__ = ["CheckedFrame", "CrossCheck"]
