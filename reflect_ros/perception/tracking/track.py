"""One remembered object, and what each frame says about its place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from reflect_ros.model.geometry import Transform
from reflect_ros.model.scene import UNKNOWN_OBJECT, Predicate
from reflect_ros.perception.geometry.arm_mask import ArmBody
from reflect_ros.perception.geometry.color import color_bins, same_color
from reflect_ros.perception.geometry.shape import Shape, in_box, measure
from reflect_ros.perception.geometry.view import Array, Mask, View
from reflect_ros.perception.segmentation.observation import Cloud, Sighting

PROBES = 64
"""The points of each object that are checked against every frame."""
GLIMPSE_GRID = np.array(list(product(np.linspace(-1, 1, 24), repeat=2)))
OWN_COLOR = 0.02
"""A colour is an object's own if this share of its points have it."""
ARRIVED = 0.5
"""The share of a patch that must be new since the last look."""
DEAD_BAND = 0.015
"""A shape is kept until its box moves by more than this, so that noise changes no relation."""


@dataclass(frozen=True)
class Evidence:
    """The shares of an object's probes that a frame confirms and refutes."""

    confirmed: float = 0.0
    refuted: float = 0.0
    hidden: float = 1.0
    """The share that something nearer covers."""

    @property
    def present(self) -> bool:
        return self.confirmed >= 0.15 and self.confirmed > self.refuted

    @property
    def vacated(self) -> bool:
        return self.refuted >= 0.35 and self.refuted > 2 * self.confirmed

    @property
    def undisturbed(self) -> bool:
        return self.refuted < 0.2


class Thing:
    """What the graph needs of an object, whether detected or taught as a fixture."""

    def __init__(self, name: str, kind: str, shape: Shape) -> None:
        self.name = name
        self.kind = kind
        self.shape = shape
        self.seen = False
        self.states: tuple[str, ...] = ()
        self.rests: list[tuple[Predicate, Thing]] = []
        """What it is directly inside or on top of."""

    @property
    def named(self) -> bool:
        """Whether it is an object of the task or of the cell."""
        return self.kind not in ("", UNKNOWN_OBJECT)

    @property
    def container(self) -> "Thing | None":
        return next((base for predicate, base in self.rests if predicate is Predicate.INSIDE), None)

    @property
    def pictured(self) -> Array:
        """The points that a crop of it must take in."""
        return self.shape.sample

    def bears(self, thing: "Thing") -> bool:
        return any(base is self for _, base in thing.rests)

    def in_plain_sight(self, arm: ArmBody | None) -> bool:
        """Whether its state can be read from a crop."""
        return self.seen


class Track(Thing):
    """`name` is empty while an unnamed object has no bearing on the task."""

    def __init__(self, sighting: Sighting, name: str) -> None:
        super().__init__(name, sighting.detection.kind, sighting.shape)
        self.score = sighting.detection.score
        self.carried = False
        self.underside = 0.0
        """How far it reaches below the lowest point seen of it."""
        self.probes: Cloud
        self.replace(sighting)

    @property
    def left(self) -> bool:
        """Whether there is reason to think that it is not where its shape is."""
        unsure = self.evidence.vacated or self.lost or self.guessed_at is not None
        return unsure and not (self.seen or self.carried)

    def in_plain_sight(self, arm: ArmBody | None) -> bool:
        fingered = self.carried or (arm is not None and arm.touches(self.probes.points))
        return self.seen and not fingered and self.evidence.hidden < 0.2

    def fills(self, points: Array) -> Mask:
        """Which points lie in its box, down to its support."""
        low, high = self.shape.bounds + np.array([[-DEAD_BAND], [DEAD_BAND]])
        low[2] -= self.underside
        return in_box(points, low, high)

    def take_in(self, sighting: Sighting, view: View, arm: ArmBody | None, fresh: bool) -> None:
        """Learns from a sighting at its place, unless fingers or a cable may be in the mask."""
        fingered = arm is not None and arm.touches(sighting.shape.points)
        if self.carried or self.recess or (fingered and not self.evidence.vacated):
            return
        clean = not (arm and arm.brushes(sighting.shape.sample))
        moved = self.evidence.vacated or (clean and not self.evidence.undisturbed)
        if moved or self.stowed or self.guessed_at is not None:
            self.replace(sighting)
        elif clean and (fresh or not self.seen):
            self.update(sighting, view)

    def replace(self, sighting: Sighting) -> None:
        """It has moved, or was never seen here: the sighting is all that is known."""
        self.cloud, self.shape = sighting.cloud, sighting.shape
        self.recess = sighting.recess
        """It is a basin in the surface, whose shape is not that of its points."""
        self.guessed_at: float | None = None
        """When it was let go, if it has not been sighted since."""
        self.presumed = False
        """Since it was let go, the camera has not borne out the guess at its place."""
        self.lost = False
        """There is not even a guess at where it is."""
        self.stowed = False
        """It went out of sight with its container."""
        self._see(sighting.cloud)

    def update(self, sighting: Sighting, view: View) -> None:
        """It is where it was: the sighting adds to it, and what is no longer there is dropped."""
        found = view.compare(self.cloud.points)
        repainted = found.touched & ~same_color(found.colors, self.cloud.colors)
        apart = KDTree(sighting.cloud.points).query(self.cloud.points)[0] > DEAD_BAND
        kept = apart & ~(found.passed | repainted)
        # What rises out of a vessel, such as the stream that fills it, is no part of it.
        ceiling = np.inf if self.shape.opening is None else self.shape.top + DEAD_BAND
        own = sighting.cloud.points[:, 2] < ceiling
        if not own.any():
            return
        seen = Cloud(sighting.cloud.points[own], sighting.cloud.colors[own])
        self.cloud = Cloud.thinned(
            np.vstack([seen.points, self.cloud.points[kept]]),
            np.vstack([seen.colors, self.cloud.colors[kept]]),
        )
        shape = measure(self.cloud.points, view.eye)
        if shape.opening is None and not shape.mouth_down:  # Filling a vessel does not close it.
            shape = replace(shape, opening=self.shape.opening)
        opened = (shape.opening is None) != (self.shape.opening is None)
        if opened or np.abs(shape.bounds - self.shape.bounds).max() > DEAD_BAND:
            self.shape = shape
        self._see(seen)

    def move(self, motion: Transform) -> None:
        self.shape = self.shape.moved(motion)
        self.cloud, self.probes = self.cloud.moved(motion), self.probes.moved(motion)

    def find_nearby(self, view: View, reach: float, news: Mask) -> None:
        """Corrects a guess at its place, without the mask that fingers around it would spoil."""
        patch = None if self.seen else glimpse(view, self, self.shape.center, reach)
        # What has been there all along is a table or a cupboard of the same colour.
        if patch and news[view.cells_of(patch.points)].mean() > ARRIVED:
            self.move(
                shift(np.median(patch.points, axis=0) - np.median(self.probes.points, axis=0))
            )
            self._see(patch)

    def _see(self, cloud: Cloud) -> None:
        chosen = np.linspace(0, len(cloud.points) - 1, PROBES).astype(int)
        self.probes = Cloud(cloud.points[chosen], cloud.colors[chosen])
        self.evidence, self.seen = Evidence(confirmed=1.0, hidden=0.0), True
        self.vacated_at: float | None = None


def weigh(view: View, tracks: Sequence[Track], points: Array | None = None) -> list[Evidence]:
    """The evidence for each track at its own place, or with its probes at `points`."""
    if not tracks or view.blind:
        return [Evidence()] * len(tracks)
    points = np.vstack([track.probes.points for track in tracks]) if points is None else points
    found = view.compare(points)
    alike = same_color(found.colors, np.vstack([track.probes.colors for track in tracks]))
    # Taking a flat thing away hardly changes the depth, so there the colour decides.
    flat = np.repeat([track.shape.size[2] < 1.5 * view.tolerance for track in tracks], PROBES)
    shares = (
        votes.reshape(-1, PROBES).mean(axis=1).tolist()
        for votes in (
            found.touched & alike,
            found.passed | found.touched & flat & ~alike,
            found.covered,
        )
    )
    return [Evidence(*each) for each in zip(*shares, strict=True)]


def glimpse(view: View, track: Track, center: Array, reach: float) -> Cloud | None:
    """A patch of a track's colours and size within `reach` of `center`, however it has turned."""
    radius = track.shape.size.max() / 2 + reach
    rays = center + radius * GLIMPSE_GRID @ view.pose[:3, :2].T
    found = view.compare(rays)
    own = track.cloud.palette[color_bins(found.colors)] > OWN_COLOR
    own &= found.known & (np.linalg.norm(found.hits - center, axis=1) < radius)
    share = own.mean() * (2 * radius) ** 2 / (np.sort(track.shape.size)[1:].prod() + 1e-9)
    return Cloud(found.hits[own], found.colors[own]) if 0.2 < share < 2 and not view.blind else None


def shift(offset: Array) -> Transform:
    motion = np.eye(4)
    motion[:3, 3] = offset
    return motion
