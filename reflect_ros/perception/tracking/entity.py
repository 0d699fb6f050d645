"""The base class of everything that a scene graph lists: tracks, fixtures and the table."""

from reflect_ros.model.scene import UNKNOWN_OBJECT, Predicate
from reflect_ros.perception.geometry import ArmMask, Array, Shape


class Entity:
    """What the graph needs of an object, whether detected or taught as a fixture."""

    def __init__(self, name: str, kind: str, shape: Shape) -> None:
        self.name = name
        self.kind = kind
        self.shape = shape
        self.seen = False
        self.states: tuple[str, ...] = ()
        self.supports: list[tuple[Predicate, Entity]] = []
        """What it is directly inside or on top of."""

    @property
    def named(self) -> bool:
        """Whether it is an object of the task or of the cell."""
        return self.kind not in ("", UNKNOWN_OBJECT)

    @property
    def container(self) -> "Entity | None":
        return next(
            (base for predicate, base in self.supports if predicate is Predicate.INSIDE), None
        )

    @property
    def crop_points(self) -> Array:
        """The points that a crop of it must include."""
        return self.shape.extreme_points

    def is_support_of(self, entity: "Entity") -> bool:
        return any(base is self for _, base in entity.supports)

    def is_unobstructed(self, arm: ArmMask | None) -> bool:
        """Whether a crop of it is clear enough to classify its state."""
        return self.seen
