"""Uses the known objects to guide segmentation: adds their boxes, and rejoins their pieces."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.detection import NESTED, SAME_BOX, Detection, distinct
from reflect_ros.perception.geometry import Array, View, box_union, iou, share_inside
from reflect_ros.perception.segmentation import Observation, observe_mask
from reflect_ros.perception.tracking.association import is_part_of, match_in_place
from reflect_ros.perception.tracking.memory import Memory


def with_expected_boxes(
    memory: Memory, view: View, detections: Sequence[Detection], arrivals: Sequence[Array]
) -> list[Detection]:
    """The boxes to segment, in order of precedence: known objects come before new names."""
    visible = [track for track in memory.tracks if track.seen and track.name]
    unseen = {track.kind for track in (*memory.tracks, *memory.deleted) if track not in visible}
    expected = [
        Detection(track.kind, 0.0, view.box_of(track.shape.extreme_points), confident=False)
        for track in visible
    ]
    confident = [each for each in detections if each.confident and each.named]
    of_unseen = [each for each in detections if each.named and each.kind in unseen]
    return distinct(
        [
            *(
                replace(each, box=box_union(each.box, known.box))
                for each, known in product(confident, expected)
                if each.kind == known.kind and share_inside(known.box, each.box) > NESTED
            ),
            *(each for each in expected if each.named),
            *confident,
            *(each for each in expected if not each.named),
            *(replace(each, is_object=_has_arrived(each, arrivals)) for each in of_unseen),
            *(Detection(UNKNOWN_OBJECT, 0.0, box) for box in arrivals),
            *(each for each in detections if not each.named),
        ]
    )


def merge_known_pieces(
    memory: Memory, view: View, observations: Sequence[Observation], targets: set[str]
) -> list[Observation]:
    """Merges the observations that are pieces of one known object, under that object's kind.

    A piece that is confidently detected as one of the `targets` not yet found stays separate.
    """
    missing = targets - {track.kind for track in memory.tracks}
    wholes: list[Observation | None] = [
        each for each in observations if each.detection.kind in missing and each.detection.confident
    ]
    rest = [each for each in observations if each not in wholes]
    for track in (track for track in memory.tracks if track.seen and track.named):
        pieces = [each for each in rest if is_part_of(track, each, view.noise)]
        own = [
            each
            for each in rest
            if each.detection.kind == track.kind and match_in_place(track, each)
        ]
        if pieces := list(dict.fromkeys(own[:1] + pieces)):
            rest = [each for each in rest if each not in pieces]
            first = replace(pieces[0].detection, kind=track.kind)
            mask = np.any([piece.mask for piece in pieces], axis=0)
            wholes.append(pieces[0] if pieces == own else observe_mask(view, first, mask))
    return [*filter(None, wholes), *rest]


def _has_arrived(detection: Detection, arrivals: Sequence[Array]) -> bool:
    return any(iou(detection.box, box) > SAME_BOX for box in arrivals)
