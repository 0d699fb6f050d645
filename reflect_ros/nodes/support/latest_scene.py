"""The latest scene graph, for the nodes that act on it."""

from reflect_ros.model.approval import staleness
from reflect_ros.model.scene import SceneGraph
from reflect_ros.nodes.support.base import ReflectNode


class LatestScene:
    def __init__(self, node: ReflectNode) -> None:
        self.scene: SceneGraph | None = None
        self.inspection: SceneGraph | None = None
        """The scene that answers the latest end mark. It has that mark's stamp, not an image's."""
        self._node = node

    def add(self, scene: SceneGraph) -> None:
        if scene.inspected:
            self.inspection = scene
        else:
            self.scene = scene

    def staleness(self) -> str:
        """Why it cannot be acted on, if it cannot."""
        return staleness(self.scene, self._node.now(), self._node.settings.summary.stale_after)
