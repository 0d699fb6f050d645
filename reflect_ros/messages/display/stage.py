"""Where in RViz's world a scene is drawn."""

from dataclasses import dataclass

import numpy as np

from reflect_ros.messages.display.shapes import Position
from reflect_ros.model.scene import SceneGraph

BASE = "base"
# The view that config/reflect.rviz opens with.
FOCUS, PITCH = np.array([0.0, -0.4, 0.0]), 0.75
SCREEN_UP = np.array([0.0, np.sin(PITCH), np.cos(PITCH)])
# A box wider than this is furniture, and is drawn lightly.
SURFACE_WIDTH = 0.5
# The status text stays where it is until the objects' middle has moved this far.
RECENTRE = 0.3


@dataclass(frozen=True, eq=False)
class DrawnBox:
    center: Position
    size: Position

    @property
    def top(self) -> Position:
        return self.center + np.array([0, 0, self.size[2] / 2])

    @property
    def is_surface(self) -> bool:
        return bool(self.size[:2].max() > SURFACE_WIDTH)


class Stage:
    """Everything is drawn in `base`, the layout's fixed frame, for which RViz needs no tf.

    A scene whose camera has no pose has no place there, so it is set down in front of the viewer.
    """

    def __init__(self) -> None:
        self._frame = BASE
        self._middle = FOCUS

    @property
    def is_placed(self) -> bool:
        return self._frame == BASE

    @property
    def shift(self) -> Position:
        """From the scene's frame to the drawing's."""
        return np.zeros(3) if self.is_placed else FOCUS - self._middle

    @property
    def middle(self) -> Position:
        """Of the objects, at the height of the lowest."""
        return self._middle + self.shift

    def boxes(self, scene: SceneGraph) -> dict[str, DrawnBox]:
        """Follows a scene, and gives those of its objects that have a place."""
        boxes = {
            thing.name: np.array([thing.center, thing.size])
            for thing in scene.objects
            if len(thing.center) == len(thing.size) == 3
            and np.isfinite((thing.center, thing.size)).all()
        }
        if boxes:
            centers, sizes = np.swapaxes(list(boxes.values()), 0, 1)
            low, high = (centers - sizes / 2).min(axis=0), (centers + sizes / 2).max(axis=0)
            middle = np.append((low + high)[:2] / 2, low[2])
            if scene.frame != self._frame or np.linalg.norm(middle - self._middle) > RECENTRE:
                self._frame, self._middle = scene.frame, middle
        return {name: DrawnBox(center + self.shift, size) for name, (center, size) in boxes.items()}
