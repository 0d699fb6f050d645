"""Checks, without the detector, whether a frame shows known objects where they are expected."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from reflect_ros.perception.geometry import Array, Shape, View, color_bins, same_color
from reflect_ros.perception.segmentation import Cloud

SAMPLE_POINTS = 64
"""How many points of each object are checked against every frame."""
SEARCH_GRID = np.array(list(product(np.linspace(-1, 1, 24), repeat=2)))
OWN_COLOR = 0.02
"""A colour counts as an object's if this share of its points have it."""


@dataclass(frozen=True)
class Presence:
    """The shares of an object's sample points that a frame confirms, refutes and hides."""

    confirmed: float = 0.0
    refuted: float = 0.0
    hidden: float = 1.0

    @property
    def present(self) -> bool:
        return self.confirmed >= 0.15 and self.confirmed > self.refuted

    @property
    def vacated(self) -> bool:
        """Whether the object's place is seen to be empty."""
        return self.refuted >= 0.35 and self.refuted > 2 * self.confirmed

    @property
    def undisturbed(self) -> bool:
        return self.refuted < 0.2


def check_presence(view: View, objects: Sequence[tuple[Shape, Cloud]]) -> list[Presence]:
    """Compares each object, given as its shape and its sample points, with the frame."""
    if not objects or view.blind:
        return [Presence()] * len(objects)
    found = view.compare(np.vstack([samples.points for _, samples in objects]))
    alike = same_color(found.colors, np.vstack([samples.colors for _, samples in objects]))
    # Removing a flat object hardly changes the depth, so colour decides for those.
    flat = np.repeat([shape.size[2] < 1.5 * view.tolerance for shape, _ in objects], SAMPLE_POINTS)
    shares = (
        votes.reshape(-1, SAMPLE_POINTS).mean(axis=1).tolist()
        for votes in (
            found.occupied & alike,
            found.free | found.occupied & flat & ~alike,
            found.occluded,
        )
    )
    return [Presence(*each) for each in zip(*shares, strict=True)]


def find_color_patch(
    view: View, shape: Shape, cloud: Cloud, center: Array, reach: float
) -> Cloud | None:
    """A patch of an object's colours and size within `reach` of `center`, in any orientation."""
    radius = shape.size.max() / 2 + reach
    rays = center + radius * SEARCH_GRID @ view.pose[:3, :2].T
    found = view.compare(rays)
    own = cloud.color_histogram[color_bins(found.colors)] > OWN_COLOR
    own &= found.known & (np.linalg.norm(found.hits - center, axis=1) < radius)
    share = own.mean() * (2 * radius) ** 2 / (np.sort(shape.size)[1:].prod() + 1e-9)
    return Cloud(found.hits[own], found.colors[own]) if 0.2 < share < 2 and not view.blind else None
