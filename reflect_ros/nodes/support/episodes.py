"""The archive that a graph's summarizer and explainer share."""

import os

from reflect_ros.messages.channels import Source
from reflect_ros.nodes.support.base import ReflectNode
from reflect_ros.recording.archive import Archive


def open_archive(node: ReflectNode) -> Archive:
    """A live cell carries on across launches. Each replay or simulation is a run of its own."""
    origin = f"{node.source}, ROS domain {node.context.get_domain_id()}"
    if node.source is not Source.LIVE:
        origin += f", launcher {os.getppid()}"
    return Archive(node.settings.episodes.folder, origin)
