"""Data association: scores whether an observation is of an object that is already tracked."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from reflect_ros.perception.detection import CERTAIN
from reflect_ros.perception.geometry import (
    SAME_PLACE,
    SAME_SURFACE,
    Mask,
    View,
    same_color,
    shared_volume,
)
from reflect_ros.perception.segmentation import (
    SAME_COLORS,
    SIMILAR_COLORS,
    Observation,
    observe_mask,
)
from reflect_ros.perception.tracking.track import Track

Match = Callable[[Track, Observation], float]
"""Above 0 if an observation may be of a track; the higher, the likelier."""

SIZES = 1.5
"""Two views of one object differ in size by less than this factor."""
TUMBLED = 0.25
"""The colour similarity that remains when an object has fallen onto another side."""
MOST = 0.75


def match_greedily(
    tracks: list[Track], observations: list[Observation], match: Match
) -> list[tuple[Track, Observation]]:
    """Pairs the best matches first, and removes them from both lists."""
    scores = [
        (score, *pair) for pair in product(tracks, observations) if (score := match(*pair)) > 0
    ]
    pairs = []
    for _, track, observation in sorted(scores, key=lambda each: -each[0]):
        if track in tracks and observation in observations:
            tracks.remove(track)
            observations.remove(observation)
            pairs.append((track, observation))
    return pairs


def match_in_place(track: Track, observation: Observation) -> float:
    """Scores a match at the track's own place, by overlap, label and colours."""
    of_larger, of_smaller = shared_volume(track.shape, observation.shape)
    if track.state.lost or of_smaller < SAME_PLACE:
        return 0.0
    if track.state.released and _size_ratio(track, observation) > SIZES:
        return 0.0  # A larger object stands at its estimated position.
    color_similarity = track.cloud.color_similarity(observation.cloud)
    if track.named and track.kind == observation.detection.kind:
        return 1 + of_larger + color_similarity
    return (
        of_larger + color_similarity
        if of_larger >= SAME_PLACE and color_similarity > SIMILAR_COLORS
        else 0.0
    )


def match_elsewhere(track: Track, observation: Observation) -> float:
    """Scores a match at a new place: by label and colours, or by appearance alone if displaced."""
    color_similarity, detection = (
        track.cloud.color_similarity(observation.cloud),
        observation.detection,
    )
    if track.named and track.kind == detection.kind:
        plausible = color_similarity > (TUMBLED if track.displaced else SIMILAR_COLORS) and (
            track.displaced or detection.confident
        )
    elif track.state.carried or track.state.released:
        # An object that appears as one leaves the gripper is that one, even with another face up.
        fallen = track.presence.vacated and (observation.named or color_similarity > SIMILAR_COLORS)
        plausible = fallen or (track.displaced and color_similarity > TUMBLED)
        plausible = plausible and detection.score < CERTAIN and _same_size(track, observation)
    else:
        named_otherwise = track.named and observation.named and detection.confident
        plausible = track.displaced and not named_otherwise and look_identical(track, observation)
    distance = float(np.linalg.norm(track.shape.center - observation.shape.center))
    return plausible * (
        track.displaced + track.named + color_similarity + observation.named + 1 / (1 + distance)
    )


def look_identical(track: Track, observation: Observation) -> bool:
    return track.cloud.color_similarity(observation.cloud) > SAME_COLORS and _same_size(
        track, observation
    )


def is_part_of(track: Track, observation: Observation, noise: float) -> bool:
    """Whether an observation is only a patch of a tracked object's surface, or a liquid in it."""
    known, patch = track.shape, observation.shape
    if not (within := shared_volume(known, patch)[1]):
        return False
    # A patch with the object's place, colours and two of its dimensions is one of its sides.
    spans = (patch.size > MOST * known.size).sum() >= 2
    if within > MOST and spans and track.cloud.color_similarity(observation.cloud) > SIMILAR_COLORS:
        return True
    if known.opening is not None and patch.flat and known.area / 4 < patch.area < known.area:
        return bool(np.median(patch.points[:, 2]) < known.top - SAME_SURFACE / 2)
    reach = SAME_SURFACE + noise
    distances, nearest = KDTree(track.cloud.points).query(observation.cloud.points)
    alike = same_color(track.cloud.colors[nearest], observation.cloud.colors)
    return bool(((distances < reach) & alike).mean() > 0.5)


def without_neighbours(
    view: View, observation: Observation, tracks: Sequence[Track], change_mask: Mask
) -> Observation:
    """Removes from a new object's mask the unchanged cells that show an adjacent known object."""
    old = observation.mask & ~change_mask
    neighbours = [
        track.cloud.points
        for track in tracks
        if track.seen
        and not match_in_place(track, observation)
        and shared_volume(track.shape, observation.shape)[1]
    ]
    if observation.recess or not neighbours or not old.any():
        return observation
    old[old] = KDTree(np.vstack(neighbours)).query(view.points[old])[0] < SAME_SURFACE
    return observe_mask(view, observation.detection, observation.mask & ~old) or observation


def _same_size(track: Track, observation: Observation) -> bool:
    return 1 / SIZES < _size_ratio(track, observation) < SIZES


def _size_ratio(track: Track, observation: Observation) -> float:
    return float(np.linalg.norm(observation.shape.size) / np.linalg.norm(track.shape.size))
