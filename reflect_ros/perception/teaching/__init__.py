"""Labelled example images in; classifiers of objects and of their states, saved in a folder, out.

Each call adds to what the folder already holds.
"""

from reflect_ros.perception.networks import object_crop
from reflect_ros.perception.teaching.objects import LabelledBoxes, teach_objects
from reflect_ros.perception.teaching.states import fixture_crop, teach_states

__all__ = ["LabelledBoxes", "fixture_crop", "object_crop", "teach_objects", "teach_states"]
