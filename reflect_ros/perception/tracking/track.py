"""One remembered object: its cloud, its shape and its state."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from reflect_ros.model.geometry import Transform
from reflect_ros.perception.geometry import (
    ArmMask,
    Array,
    Mask,
    View,
    in_box,
    measure_shape,
    same_color,
    translation,
)
from reflect_ros.perception.segmentation import Cloud, Observation
from reflect_ros.perception.tracking.entity import Entity
from reflect_ros.perception.tracking.lifecycle import TrackState
from reflect_ros.perception.tracking.presence import SAMPLE_POINTS, Presence, find_color_patch

ARRIVED = 0.5
"""The share of a colour patch that must lie in the change mask."""
DEAD_BAND = 0.015
"""A shape is kept until its box moves by more than this, so that noise changes no relation."""


class Track(Entity):
    """Only `Memory` changes a track. Other modules read it, and ask `Memory` for changes.

    `name` is empty while an unrecognised object is irrelevant to the task.
    """

    def __init__(self, observation: Observation, name: str) -> None:
        super().__init__(name, observation.detection.kind, observation.shape)
        self.score = observation.detection.score
        self.state = TrackState()
        self.underside = 0.0
        """How far it reaches below its lowest observed point."""
        self.sample_points: Cloud
        self.presence: Presence
        self.replace(observation)

    @property
    def displaced(self) -> bool:
        """Whether there is reason to think that it is not where its shape is."""
        uncertain = self.presence.vacated or self.state.lost or self.state.released
        return uncertain and not (self.seen or self.state.carried)

    def is_unobstructed(self, arm: ArmMask | None) -> bool:
        if self.state.carried or (arm and arm.near_gripper(self.sample_points.points)):
            return False
        return self.seen and self.presence.hidden < 0.2

    def fills(self, points: Array) -> Mask:
        """Which points lie in its box, extended down to its support."""
        low, high = self.shape.bounds + np.array([[-DEAD_BAND], [DEAD_BAND]])
        low[2] -= self.underside
        return in_box(points, low, high)

    def integrate(
        self, observation: Observation, view: View, arm: ArmMask | None, is_changed: bool
    ) -> None:
        """Uses an observation at its place, unless the mask may include fingers or a cable."""
        at_gripper = arm is not None and arm.near_gripper(observation.shape.points)
        if self.state.carried or self.recess or (at_gripper and not self.presence.vacated):
            return
        clean = not (arm and arm.borders(observation.shape.extreme_points))
        moved = self.presence.vacated or (clean and not self.presence.undisturbed)
        if moved or self.state.stowed or self.state.released:
            self.replace(observation)
        elif clean and (is_changed or not self.seen):
            self.update(observation, view)

    def replace(self, observation: Observation) -> None:
        """Discards the accumulated cloud for the observation's: the object is new or has moved."""
        self.cloud, self.shape = observation.cloud, observation.shape
        self.recess = observation.recess
        self.state = self.state.on_observed()
        self._resample(observation.cloud)

    def update(self, observation: Observation, view: View) -> None:
        """Adds an observation to an unmoved object's cloud, and drops points that are now gone."""
        found = view.compare(self.cloud.points)
        recolored = found.occupied & ~same_color(found.colors, self.cloud.colors)
        apart = KDTree(observation.cloud.points).query(self.cloud.points)[0] > DEAD_BAND
        kept = apart & ~(found.free | recolored)
        # Ignore points above a vessel's rim, such as the stream that fills it.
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
        self._resample(seen)

    def move(self, motion: Transform) -> None:
        self.shape = self.shape.moved(motion)
        self.cloud, self.sample_points = self.cloud.moved(motion), self.sample_points.moved(motion)

    def find_nearby(self, view: View, reach: float, change_mask: Mask) -> None:
        """Corrects an estimated position by colour, since nearby fingers would spoil a mask."""
        if self.seen:
            return
        patch = find_color_patch(view, self.shape, self.cloud, self.shape.center, reach)
        # An unchanged patch is background of the same colour, such as the table.
        if patch and change_mask[view.cells_of(patch.points)].mean() > ARRIVED:
            offset = np.median(patch.points, axis=0) - np.median(self.sample_points.points, axis=0)
            self.move(translation(offset))
            self._resample(patch)

    def _resample(self, cloud: Cloud) -> None:
        """Takes new sample points from a cloud of the current frame, and marks the track seen."""
        chosen = np.linspace(0, len(cloud.points) - 1, SAMPLE_POINTS).astype(int)
        self.sample_points = Cloud(cloud.points[chosen], cloud.colors[chosen])
        self.presence, self.seen = Presence(confirmed=1.0, hidden=0.0), True
        self.state = self.state.on_place_not_empty()
