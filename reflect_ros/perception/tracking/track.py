"""One remembered object, and what each frame says about its place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from reflect_ros.model.geometry import Transform
from reflect_ros.model.scene import UNKNOWN_OBJECT, Predicate
from reflect_ros.perception.geometry.arm_mask import ArmMask
from reflect_ros.perception.geometry.color import color_bins, same_color
from reflect_ros.perception.geometry.shape import Shape, in_box, measure_shape
from reflect_ros.perception.geometry.view import Array, Mask, View
from reflect_ros.perception.segmentation.observation import Cloud, Observation

SAMPLE_POINTS = 64
"""The points of each object that are checked against every frame."""
SEARCH_GRID = np.array(list(product(np.linspace(-1, 1, 24), repeat=2)))
OWN_COLOR = 0.02
"""A colour is an object's own if this share of its points have it."""
ARRIVED = 0.5
"""The share of a patch that must be new since the last look."""
DEAD_BAND = 0.015
"""A shape is kept until its box moves by more than this, so that noise changes no relation."""


@dataclass(frozen=True)
class Presence:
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
        """The points that a crop of it must take in."""
        return self.shape.extreme_points

    def is_support_of(self, entity: "Entity") -> bool:
        return any(base is self for _, base in entity.supports)

    def is_unobstructed(self, arm: ArmMask | None) -> bool:
        """Whether its state can be read from a crop."""
        return self.seen


class Track(Entity):
    """`name` is empty while an unnamed object has no bearing on the task."""

    def __init__(self, observation: Observation, name: str) -> None:
        super().__init__(name, observation.detection.kind, observation.shape)
        self.score = observation.detection.score
        self.carried = False
        self.underside = 0.0
        """How far it reaches below the lowest point seen of it."""
        self.sample_points: Cloud
        self.replace(observation)

    @property
    def left(self) -> bool:
        """Whether there is reason to think that it is not where its shape is."""
        unsure = self.presence.vacated or self.lost or self.guessed_at is not None
        return unsure and not (self.seen or self.carried)

    def is_unobstructed(self, arm: ArmMask | None) -> bool:
        fingered = self.carried or (arm is not None and arm.near_gripper(self.sample_points.points))
        return self.seen and not fingered and self.presence.hidden < 0.2

    def fills(self, points: Array) -> Mask:
        """Which points lie in its box, down to its support."""
        low, high = self.shape.bounds + np.array([[-DEAD_BAND], [DEAD_BAND]])
        low[2] -= self.underside
        return in_box(points, low, high)

    def take_in(
        self, observation: Observation, view: View, arm: ArmMask | None, is_changed: bool
    ) -> None:
        """Learns from a sighting at its place, unless fingers or a cable may be in the mask."""
        fingered = arm is not None and arm.near_gripper(observation.shape.points)
        if self.carried or self.recess or (fingered and not self.presence.vacated):
            return
        clean = not (arm and arm.borders(observation.shape.extreme_points))
        moved = self.presence.vacated or (clean and not self.presence.undisturbed)
        if moved or self.stowed or self.guessed_at is not None:
            self.replace(observation)
        elif clean and (is_changed or not self.seen):
            self.update(observation, view)

    def replace(self, observation: Observation) -> None:
        """It has moved, or was never seen here: the sighting is all that is known."""
        self.cloud, self.shape = observation.cloud, observation.shape
        self.recess = observation.recess
        """It is a basin in the surface, whose shape is not that of its points."""
        self.guessed_at: float | None = None
        """When it was let go, if it has not been sighted since."""
        self.presumed = False
        """Since it was let go, the camera has not borne out the guess at its place."""
        self.lost = False
        """There is not even a guess at where it is."""
        self.stowed = False
        """It went out of sight with its container."""
        self._see(observation.cloud)

    def update(self, observation: Observation, view: View) -> None:
        """It is where it was: the sighting adds to it, and what is no longer there is dropped."""
        found = view.compare(self.cloud.points)
        repainted = found.occupied & ~same_color(found.colors, self.cloud.colors)
        apart = KDTree(observation.cloud.points).query(self.cloud.points)[0] > DEAD_BAND
        kept = apart & ~(found.free | repainted)
        # What rises out of a vessel, such as the stream that fills it, is no part of it.
        ceiling = np.inf if self.shape.opening is None else self.shape.top + DEAD_BAND
        own = observation.cloud.points[:, 2] < ceiling
        if not own.any():
            return
        seen = Cloud(observation.cloud.points[own], observation.cloud.colors[own])
        self.cloud = Cloud.thinned(
            np.vstack([seen.points, self.cloud.points[kept]]),
            np.vstack([seen.colors, self.cloud.colors[kept]]),
        )
        shape = measure_shape(self.cloud.points, view.eye)
        if shape.opening is None and not shape.upside_down:  # Filling a vessel does not close it.
            shape = replace(shape, opening=self.shape.opening)
        opened = (shape.opening is None) != (self.shape.opening is None)
        if opened or np.abs(shape.bounds - self.shape.bounds).max() > DEAD_BAND:
            self.shape = shape
        self._see(seen)

    def move(self, motion: Transform) -> None:
        self.shape = self.shape.moved(motion)
        self.cloud, self.sample_points = self.cloud.moved(motion), self.sample_points.moved(motion)

    def find_nearby(self, view: View, reach: float, change_mask: Mask) -> None:
        """Corrects a guess at its place, without the mask that fingers around it would spoil."""
        patch = None if self.seen else find_color_patch(view, self, self.shape.center, reach)
        # What has been there all along is a table or a cupboard of the same colour.
        if patch and change_mask[view.cells_of(patch.points)].mean() > ARRIVED:
            self.move(
                translation(
                    np.median(patch.points, axis=0) - np.median(self.sample_points.points, axis=0)
                )
            )
            self._see(patch)

    def _see(self, cloud: Cloud) -> None:
        chosen = np.linspace(0, len(cloud.points) - 1, SAMPLE_POINTS).astype(int)
        self.sample_points = Cloud(cloud.points[chosen], cloud.colors[chosen])
        self.presence, self.seen = Presence(confirmed=1.0, hidden=0.0), True
        self.vacated_at: float | None = None


def check_presence(
    view: View, tracks: Sequence[Track], points: Array | None = None
) -> list[Presence]:
    """The evidence for each track at its own place, or with its probes at `points`."""
    if not tracks or view.blind:
        return [Presence()] * len(tracks)
    points = (
        np.vstack([track.sample_points.points for track in tracks]) if points is None else points
    )
    found = view.compare(points)
    alike = same_color(found.colors, np.vstack([track.sample_points.colors for track in tracks]))
    # Taking a flat thing away hardly changes the depth, so there the colour decides.
    flat = np.repeat(
        [track.shape.size[2] < 1.5 * view.tolerance for track in tracks], SAMPLE_POINTS
    )
    shares = (
        votes.reshape(-1, SAMPLE_POINTS).mean(axis=1).tolist()
        for votes in (
            found.occupied & alike,
            found.free | found.occupied & flat & ~alike,
            found.occluded,
        )
    )
    return [Presence(*each) for each in zip(*shares, strict=True)]


def find_color_patch(view: View, track: Track, center: Array, reach: float) -> Cloud | None:
    """A patch of a track's colours and size within `reach` of `center`, however it has turned."""
    radius = track.shape.size.max() / 2 + reach
    rays = center + radius * SEARCH_GRID @ view.pose[:3, :2].T
    found = view.compare(rays)
    own = track.cloud.color_histogram[color_bins(found.colors)] > OWN_COLOR
    own &= found.known & (np.linalg.norm(found.hits - center, axis=1) < radius)
    share = own.mean() * (2 * radius) ** 2 / (np.sort(track.shape.size)[1:].prod() + 1e-9)
    return Cloud(found.hits[own], found.colors[own]) if 0.2 < share < 2 and not view.blind else None


def translation(offset: Array) -> Transform:
    motion = np.eye(4)
    motion[:3, 3] = offset
    return motion
