"""Whether a sighting is of an object that is already known."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from reflect_ros.perception.detection.detections import CERTAIN
from reflect_ros.perception.geometry.color import same_color
from reflect_ros.perception.geometry.shape import SAME_PLACE, SAME_SURFACE, shared_volume
from reflect_ros.perception.geometry.view import Mask, View
from reflect_ros.perception.segmentation.observation import ALIKE, TWINS, Sighting, sight
from reflect_ros.perception.tracking.track import Track

Fit = Callable[[Track, Sighting], float]
"""Above 0 where a sighting may be of a track; the higher, the likelier."""

SIZES = 1.5
"""Two views of one object differ in size by less than this factor."""
TUMBLED = 0.25
"""The likeness of colours that is left when an object has fallen on another side."""
MOST = 0.75


def pair_off(
    tracks: list[Track], sightings: list[Sighting], fit: Fit
) -> list[tuple[Track, Sighting]]:
    """Pairs the best fits first, and takes them out of both lists."""
    fits = [(score, *pair) for pair in product(tracks, sightings) if (score := fit(*pair)) > 0]
    pairs = []
    for _, track, sighting in sorted(fits, key=lambda each: -each[0]):
        if track in tracks and sighting in sightings:
            tracks.remove(track)
            sightings.remove(sighting)
            pairs.append((track, sighting))
    return pairs


def fit_in_place(track: Track, sighting: Sighting) -> float:
    of_larger, of_smaller = shared_volume(track.shape, sighting.shape)
    if track.lost or of_smaller < SAME_PLACE:
        return 0.0
    if track.guessed_at is not None and _size_ratio(track, sighting) > SIZES:
        return 0.0  # It was thought to have fallen where something larger stands.
    likeness = track.cloud.likeness(sighting.cloud)
    if track.named and track.kind == sighting.detection.kind:
        return 1 + of_larger + likeness
    return of_larger + likeness if of_larger >= SAME_PLACE and likeness > ALIKE else 0.0


def fit_elsewhere(track: Track, sighting: Sighting) -> float:
    """An object is found again by its name and colours; by looks alone if known to have left."""
    likeness, detection = track.cloud.likeness(sighting.cloud), sighting.detection
    if track.named and track.kind == detection.kind:
        plausible = likeness > (TUMBLED if track.left else ALIKE) and (track.left or detection.sure)
    elif track.carried or track.guessed_at is not None:
        # What turns up as something leaves the hand is that thing, even with another face up.
        fallen = track.evidence.vacated and (sighting.named or likeness > ALIKE)
        plausible = fallen or (track.left and likeness > TUMBLED)
        plausible = plausible and detection.score < CERTAIN and _same_size(track, sighting)
    else:
        named_otherwise = track.named and sighting.named and detection.sure
        plausible = track.left and not named_otherwise and twins(track, sighting)
    distance = float(np.linalg.norm(track.shape.center - sighting.shape.center))
    return plausible * (track.left + track.named + likeness + sighting.named + 1 / (1 + distance))


def twins(track: Track, sighting: Sighting) -> bool:
    return track.cloud.likeness(sighting.cloud) > TWINS and _same_size(track, sighting)


def belongs_to(track: Track, sighting: Sighting, noise: float) -> bool:
    """Whether a sighting is only a patch of a known object's surface, or a liquid that fills it."""
    body, patch = track.shape, sighting.shape
    if not (within := shared_volume(body, patch)[1]):
        return False
    # What is as tall and as wide as a body, in its place and of its colours, is one side of it.
    spans = (patch.size > MOST * body.size).sum() >= 2
    if within > MOST and spans and track.cloud.likeness(sighting.cloud) > ALIKE:
        return True
    if body.opening is not None and patch.flat and body.area / 4 < patch.area < body.area:
        return bool(np.median(patch.points[:, 2]) < body.top - SAME_SURFACE / 2)
    reach = SAME_SURFACE + noise
    distances, nearest = KDTree(track.cloud.points).query(sighting.cloud.points)
    alike = same_color(track.cloud.colors[nearest], sighting.cloud.colors)
    return bool(((distances < reach) & alike).mean() > 0.5)


def without_neighbours(
    view: View, sighting: Sighting, tracks: Sequence[Track], news: Mask
) -> Sighting:
    """What has just arrived, less the cells that go on showing an object that it has come to."""
    old = sighting.mask & ~news
    neighbours = [
        track.cloud.points
        for track in tracks
        if track.seen
        and not fit_in_place(track, sighting)
        and shared_volume(track.shape, sighting.shape)[1]
    ]
    if sighting.recess or not neighbours or not old.any():
        return sighting
    old[old] = KDTree(np.vstack(neighbours)).query(view.points[old])[0] < SAME_SURFACE
    return sight(view, sighting.detection, sighting.mask & ~old) or sighting


def _same_size(track: Track, sighting: Sighting) -> bool:
    return 1 / SIZES < _size_ratio(track, sighting) < SIZES


def _size_ratio(track: Track, sighting: Sighting) -> float:
    return float(np.linalg.norm(sighting.shape.size) / np.linalg.norm(track.shape.size))
