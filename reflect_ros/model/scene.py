"""The scene graph: objects, their states, and the relations between them."""

from dataclasses import dataclass, field
from enum import StrEnum

from reflect_ros.model.robot import Grip
from reflect_ros.model.sense_fault import SenseFault

UNKNOWN_OBJECT = "unknown object"
UPSIDE_DOWN = "upside down"
ARM_IS_LOST = "Images were not used while the arm's position was unknown."
CAPTION_FRAME = "caption"
"""The `frame` of a graph that was read from text, and so has no geometry."""


class Predicate(StrEnum):
    """The paper's eight relations, each worded to stand between "is" and an object."""

    INSIDE = "inside"
    ON_TOP_OF = "on top of"
    ABOVE = "above"
    BELOW = "below"
    LEFT_OF = "on the left of"
    RIGHT_OF = "on the right of"
    OCCLUDING = "occluding"
    NEAR = "near"


@dataclass(frozen=True)
class Target:
    """A kind of object for perception to look for."""

    name: str
    """What the plan calls it."""
    description: str
    """What the detector is asked for."""
    states: tuple[tuple[str, ...], ...] = ()
    """Groups of states that exclude each other, such as ("open", "closed")."""
    surface: bool = False
    """The name is the task's word for the surface that things rest on."""
    lookalikes: tuple[str, ...] = ()
    """Everyday things that may be taken for it. What fits one of these far better is not it."""


@dataclass(frozen=True)
class ProposedStates:
    """The states that the LLM proposes for an object that the library lacks."""

    name: str
    states: tuple[str, ...]


@dataclass(frozen=True)
class SceneObject:
    name: str
    """Unique in its graph, and stable: a second mug is "second mug"."""
    states: tuple[str, ...] = ()
    """Only those that are known."""
    seen: bool = True
    """False when the object is hidden and only remembered."""
    center: tuple[float, ...] = ()
    """Of its upright bounding box, in the graph's frame; empty when read from a caption."""
    size: tuple[float, ...] = ()
    outline: tuple[float, ...] = ()
    """The smallest rectangle around it from above: its two sides, and the first one's heading."""
    box: tuple[float, ...] = ()
    """Left, top, right, bottom, as fractions of the image."""


@dataclass(frozen=True)
class Relation:
    subject: str
    predicate: Predicate
    object: str
    seen: bool = True

    def __str__(self) -> str:
        return f"{self.subject} is {self.predicate} {self.object}"


@dataclass(frozen=True)
class ObjectCloud:
    name: str
    points: tuple[float, ...]
    """x, y, z of each point in turn."""


@dataclass(frozen=True)
class SceneCloud:
    stamp: float
    frame: str
    objects: tuple[ObjectCloud, ...]


@dataclass(frozen=True)
class SceneGraph:
    stamp: float
    objects: tuple[SceneObject, ...] = ()
    relations: tuple[Relation, ...] = ()
    grip: Grip = Grip.UNKNOWN
    held: str = ""
    """The object in the gripper, when `grip` is HOLDING."""
    frame: str = "base"
    """`base`, or `camera` (levelled, z up) when the camera's pose is unknown."""
    inspected: bool = False
    """From the full detection pass that is run at the start of a task and at the end of a step."""
    limits: tuple[str, ...] = ()
    picture: bytes = field(default=b"", compare=False, repr=False)
    """A small JPEG of the view, on the graphs that may become keyframes."""
    sense_faults: tuple[SenseFault, ...] = ()
    """The senses that do not count at present."""
    unchecked: str = ""
    """Why the camera and the arm have not been checked against each other, if they have not."""

    def find(self, name: str) -> SceneObject | None:
        return next((thing for thing in self.objects if thing.name == name), None)

    def facts(self) -> frozenset[object]:
        """What the graph asserts, seen or remembered. A change in this makes a keyframe."""
        objects = ((thing.name, frozenset(thing.states)) for thing in self.objects)
        return frozenset((*objects, *map(str, self.relations), self.held))
