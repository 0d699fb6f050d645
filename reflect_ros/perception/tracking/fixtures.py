"""Tracks fixtures: boxes configured in `base`, which need no detector. Measures drawers' travel."""

from functools import cached_property
from itertools import product

import numpy as np

from reflect_ros.model.settings.cell import Fixture
from reflect_ros.perception.geometry import ArmMask, Array, Mask, Shape, View, in_box, outline
from reflect_ros.perception.tracking.entity import Entity
from reflect_ros.perception.tracking.occlusion import behind_arm, is_occluded_by_unknown

WALL = 0.008
"""Points this close to a fixture's box belong to the fixture."""
KNOB = 0.022
"""Half the size of a knob or a handle."""
HOUSING = 0.04
"""A cabinet or a hob may extend this far beyond the configured box."""
HEADROOM = 0.25
"""An occluder nearer to a fixture than this may be an object on it, or the counter around it."""
OPEN, CLOSED = "open", "closed"
AJAR = 0.25
"""A drawer is open from this share of its travel."""
STOPS = np.arange(15) / 12
"""Candidate positions, as shares of the travel. They pass 1, since a front panel has thickness."""
_STEPS = np.linspace(-0.5, 0.5, 7)
UNIT_BOX = np.array([point for point in product(_STEPS, repeat=3) if np.abs(point).max() == 0.5])


def swept_points(fixture: Fixture) -> Array:
    """Points on the fixture's box at both ends of its travel."""
    closed = UNIT_BOX * fixture.size + fixture.center
    return np.vstack([closed, closed + fixture.travel])


class TrackedFixture(Entity):
    def __init__(self, name: str, fixture: Fixture) -> None:
        self.fixture = fixture
        self._travel = np.array(fixture.travel)
        self._swept = swept_points(fixture)
        self._extension = 0.0
        """The share of its travel by which a drawer is out."""
        super().__init__(name, name, self._shape())

    @property
    def slides(self) -> bool:
        return bool(self._travel[:2].any())

    @property
    def handles(self) -> Array:
        """The tool positions at which its handle or switch is operated."""
        handle, switch = self.fixture.handle, self.fixture.switch
        poses = [
            *([handle.closed, handle.open] if handle else []),
            *([switch.off, switch.on] if switch else []),
        ]
        return np.reshape(poses, (-1, 7))[:, :3]

    @property
    def _handle(self) -> Array:
        """The current position of its knob or handle: one row, or none."""
        return self.handles[:1] + self._extension * self._travel

    def covers(self, points: Array) -> Mask:
        """Which points belong to the fixture itself, and not to an object in or on it."""
        low, high = self.shape.bounds
        own = in_box(points, low - WALL, high + WALL)
        if self.fixture.hollow:
            walls = np.array([2 * WALL, 2 * WALL, WALL])
            own &= ~in_box(points, low + walls, np.append(high[:2] - walls[:2], np.inf))
        for handle in self._handle:
            own |= in_box(points, handle - KNOB, handle + KNOB)
        return own

    def encloses(self, shape: Shape) -> bool:
        """Whether this is a drawer with the shape between its walls, where it stays if released."""
        low, high = self.shape.bounds
        is_within = ((low < shape.center) & (shape.center < high)).all()
        is_clear = ((low < shape.bounds) & (shape.bounds < high))[:, :2].all()
        return bool(self.slides and self.fixture.hollow and is_within and is_clear)

    def includes(self, shape: Shape, named: bool) -> bool:
        """Whether a shape is this fixture's knob, handle or housing."""
        if not named and any(shape.distance(at) < KNOB + WALL for at in self._handle):
            return True
        inner = self.shape.size[:2] / 2 - 2 * WALL
        if self.fixture.hollow and (np.abs(shape.center - self.shape.center)[:2] < inner).all():
            return self.slides and not named and shape.low > self.shape.top - WALL
        reach = np.array(self.fixture.size) / 2 + HOUSING
        near = (np.abs(shape.points - self.fixture.center) < reach).all(axis=1).mean() > 0.5
        return bool(near and not named and (self.slides or shape.center[2] < self.shape.top))

    @property
    def crop_points(self) -> Array:
        return self._swept

    def is_unobstructed(self, arm: ArmMask | None) -> bool:
        return self.seen and not self.slides

    def update(self, view: View, arm: ArmMask | None) -> Array:
        """Updates the fixture from a frame. Returns how far it has moved."""
        found = view.compare(self.shape.points)
        in_view = not view.blind and found.known.mean() > 0.5
        self.seen = bool(in_view and behind_arm(found, arm).sum() < 0.1 * found.known.sum())
        if not self.slides:
            self.seen = self.seen and not is_occluded_by_unknown(
                self.shape, view, arm, clearance=HEADROOM
            )
            return np.zeros(3)
        extension = None if view.blind else self._find_front(view, arm)
        self.seen = extension is not None
        if extension is None or (self.states and abs(extension - self._extension) < 1.5 * STOPS[1]):
            return np.zeros(3)
        moved, self._extension = (extension - self._extension) * self._travel, extension
        self.shape, self.states = self._shape(), (OPEN if extension >= AJAR else CLOSED,)
        return moved

    def _find_front(self, view: View, arm: ArmMask | None) -> float | None:
        """The share of its travel at which a drawer's front is seen, with its sides behind it."""
        fronts, sides = map(view.compare, self._stops)
        occupied, free = (
            votes.reshape(len(STOPS), -1).mean(axis=1) for votes in (fronts.occupied, fronts.free)
        )
        # Unlike an object standing before the drawer, its front has sides that reach the cabinet.
        solid = ~(sides.free | behind_arm(sides, arm))
        walled = solid.reshape(len(STOPS), -1, 2).max(axis=1).min(axis=1)
        bare = sides.free.reshape(len(STOPS), -1).all(axis=1)
        out = (STOPS >= AJAR) & (occupied > 0.6) & (walled.cumsum() > 0.7 * np.arange(len(STOPS)))
        if out.any():
            return min(1.0, float(STOPS[out].mean()))
        just_out = (STOPS >= AJAR) & (STOPS <= 2 * AJAR)
        return 0.0 if (just_out & bare & (free > 0.3)).any() else None

    @cached_property
    def _stops(self) -> tuple[Array, Array]:
        """At each stop, points on the upper half of the front, and just outside its top corners."""
        face = UNIT_BOX[UNIT_BOX @ self._travel > 0.49 * np.linalg.norm(self._travel)]
        front = face[face[:, 2] >= 0] * self.fixture.size
        ends = front[[0, -1]] * [1, 1, 0]
        outward = (ends - ends[::-1]) / np.linalg.norm(ends[0] - ends[1])
        corners = np.vstack([ends + outward * WALL * step for step in range(3)])
        corners[:, 2] = self.fixture.size[2] / 3
        stops = self.fixture.center + STOPS[:, None, None] * self._travel
        return (stops + front).reshape(-1, 3), (stops + corners).reshape(-1, 3)

    def _shape(self) -> Shape:
        points = UNIT_BOX * self.fixture.size + self.fixture.center + self._extension * self._travel
        return Shape(points, outline(points) if self.fixture.hollow else None)
