"""Tracks, fixtures and the table in; their relations, and the values of a scene graph, out."""

from reflect_ros.perception.relations.export import in_the_way, object_of, picture_of, relations_of
from reflect_ros.perception.relations.layout import Layout, Link, Table, drop_height

__all__ = [
    "Layout",
    "Link",
    "Table",
    "drop_height",
    "in_the_way",
    "object_of",
    "picture_of",
    "relations_of",
]
