"""The objects known so far, kept by the paper's four operations: add, update, replace, delete."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, product

import numpy as np

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.detection.detections import NESTED, SAME_BOX, Detection, distinct
from reflect_ros.perception.geometry.arm_mask import ArmMask
from reflect_ros.perception.geometry.boxes import box_union, iou, share_inside
from reflect_ros.perception.geometry.shape import Shape, interpenetrate, shared_volume
from reflect_ros.perception.geometry.view import Array, Mask, View
from reflect_ros.perception.segmentation.observation import (
    SIMILAR_COLORS,
    Observation,
    observe_mask,
)
from reflect_ros.perception.tracking.association import (
    is_part_of,
    look_identical,
    match_elsewhere,
    match_greedily,
    match_in_place,
    without_neighbours,
)
from reflect_ros.perception.tracking.track import Entity, Track, check_presence, translation

MAX_TRACKS = 100
MAX_DELETED = 20
"""Deleted objects are kept this many, so that one that comes back has its name again."""
GONE_AFTER = 0.25
"""Seconds for which a place must be seen empty."""
CHANGED_SHARE = 0.25
"""The share of a mask that must have changed since the last look, for the change to be real."""
OUSTED = 0.5
"""An unseen object is gone when another takes up this share of its box."""
OUTSCORED, RIVALS = 2.0, 0.8
"""Against the score of a known object of its kind: one that unseats it, one that equals it."""
ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ")


class Memory:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._deleted: list[Track] = []

    def check(self, view: View) -> None:
        """Weighs a frame's evidence for each object being at its place."""
        for track, presence in zip(self.tracks, check_presence(view, self.tracks), strict=True):
            track.presence, track.seen = presence, presence.present and not track.lost
            if not presence.vacated:
                track.vacated_at = None
            elif track.vacated_at is None:
                track.vacated_at = view.frame.stamp

    def missing(self, stamp: float) -> list[Track]:
        """The objects whose place has been empty for long enough to look for them."""
        return [
            track
            for track in self.tracks
            if track.vacated_at is not None
            and stamp - track.vacated_at >= GONE_AFTER
            and not (track.carried or track.lost or track.stowed)
        ]

    def with_expected(
        self, view: View, detections: Sequence[Detection], arrival_boxes: Sequence[Array]
    ) -> list[Detection]:
        """The boxes to segment, in order of precedence: known objects come before new names."""
        in_sight = [track for track in self.tracks if track.seen and track.name]
        astray = {track.kind for track in (*self.tracks, *self._deleted) if track not in in_sight}
        expected = [
            Detection(track.kind, 0.0, view.box_of(track.shape.extreme_points), confident=False)
            for track in in_sight
        ]
        confident = [each for each in detections if each.confident and each.named]
        missing_targets = [each for each in detections if each.named and each.kind in astray]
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
                *(
                    replace(each, is_object=_arrived(each, arrival_boxes))
                    for each in missing_targets
                ),
                *(Detection(UNKNOWN_OBJECT, 0.0, box) for box in arrival_boxes),
                *(each for each in detections if not each.named),
            ]
        )

    def gather(
        self, view: View, observations: Sequence[Observation], taught_targets: set[str]
    ) -> list[Observation]:
        """Joins the pieces into which a known object has been cut, under its own name.

        A piece that answers to a `sought` name, which nothing has yet, stays apart.
        """
        taught_targets = taught_targets - {track.kind for track in self.tracks}
        wholes: list[Observation | None] = [
            each
            for each in observations
            if each.detection.kind in taught_targets and each.detection.confident
        ]
        rest = [each for each in observations if each not in wholes]
        for track in (track for track in self.tracks if track.seen and track.named):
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

    def revise(
        self,
        view: View,
        observations: Sequence[Observation],
        arm: ArmMask | None,
        change_mask: Mask,
    ) -> list[Observation]:
        """Takes in what a look found. Returns the new things at the hand, which may be fingers.

        Masks vary from look to look, so nothing is changed where the picture has not: `news`.
        """
        before = {track: track.shape for track in self.tracks}
        observations = [
            without_neighbours(view, each, self.tracks, change_mask)
            if _is_changed(each, change_mask)
            else each
            for each in observations
        ]
        is_changed = {each for each in observations if _is_changed(each, change_mask)}
        tracks, rest = list(self.tracks), list(observations)
        for track, observation in match_greedily(tracks, rest, match_in_place):
            self._name(track, observation, observation in is_changed)
            if track.seen and any(
                each.named and is_part_of(track, each, view.noise) for each in rest
            ):
                track.replace(observation)  # It had swallowed a neighbour that the detector missed.
            else:
                track.take_in(observation, view, arm, observation in is_changed)
        at_hand = [each for each in rest if arm and arm.near_gripper(each.shape.points)]
        rest = [each for each in rest if each not in at_hand]
        astray = [each for each in tracks if not each.seen or each.guessed_at is not None]
        astray = [each for each in astray if each in self.tracks]
        astray = [each for each in astray if not (each.carried and each.lost)]
        new = [each for each in rest if each in is_changed]
        for track, observation in match_greedily(astray + self._deleted, new, match_elsewhere):
            self._restore(track, observation)
            rest.remove(observation)
        for observation in rest:
            self._consider(observation, observation in is_changed)
        self._stow(before)
        return at_hand

    def knows(self, observation: Observation) -> bool:
        """Whether a sighting is of an object in plain sight, and says nothing new of its name."""
        fitting = (
            track for track in self.tracks if track.seen and match_in_place(track, observation)
        )
        return any(track.named or not observation.named for track in fitting)

    def add(self, observation: Observation) -> Track:
        kind = observation.detection.kind
        track = Track(observation, self.free_name(kind) if observation.named else "")
        self.tracks.append(track)
        if len(self.tracks) > MAX_TRACKS:
            spare = (each for each in self.tracks[:-1] if not each.carried)
            self.delete(min(spare, key=lambda each: (bool(each.name), each.seen)))
        return track

    def delete(self, track: Track) -> None:
        self.tracks.remove(track)
        if track.name:
            self._deleted = [*self._deleted, track][-MAX_DELETED:]

    def rename(self, track: Track, detection: Detection) -> None:
        track.kind, track.score, track.states = detection.kind, detection.score, ()
        track.name = self.free_name(detection.kind)

    def free_name(self, kind: str) -> str:
        taken = {track.name for track in self.tracks}
        names = (
            f"{ORDINALS[n]}{kind}" if n < len(ORDINALS) else f"{kind} {n + 1}" for n in count()
        )
        name = next(name for name in names if name not in taken)
        self._deleted = [track for track in self._deleted if track.name != name]
        return name

    def contents(self, container: Entity) -> list[Track]:
        """What rests in or on a thing, directly or not."""
        found = [container]
        for base in found:
            found += [
                track for track in self.tracks if base.is_support_of(track) and track not in found
            ]
        return [track for track in found[1:] if isinstance(track, Track)]

    def _consider(self, observation: Observation, is_changed: bool) -> None:
        if not (self._believed(observation, is_changed) if observation.named else is_changed):
            return
        for track in list(self.tracks):
            ousted = shared_volume(track.shape, observation.shape)[0] > OUSTED
            if ousted and not (track.seen or track.carried or track.lost):
                self.delete(track)
        self.add(observation)

    def _restore(self, track: Track, observation: Observation) -> None:
        if track in self._deleted:
            self._deleted.remove(track)
            self.tracks.append(track)
        track.replace(observation)
        track.carried = False
        self._name(track, observation, is_changed=True)

    def _name(self, track: Track, observation: Observation, is_changed: bool) -> None:
        """An unnamed object takes the name that it is now recognised by."""
        detection = observation.detection
        if track.kind == detection.kind:
            track.score = max(track.score, detection.score)
        elif not track.named and self._believed(observation, is_changed):
            self.rename(track, detection)

    def _believed(self, observation: Observation, is_changed: bool) -> bool:
        """Whether to take a sighting for one more of its kind. It may unseat a weaker claim."""
        detection = observation.detection
        kin = [track for track in self.tracks if track.kind == detection.kind]
        if not (observation.named and detection.confident) or any(
            k.carried and not k.seen for k in kin
        ):
            return False
        for track in kin:
            if track.left and track.cloud.color_similarity(observation.cloud) > SIMILAR_COLORS:
                self.delete(track)
                return True
            if detection.score > OUTSCORED * track.score and not look_identical(track, observation):
                track.kind, track.name, track.states = UNKNOWN_OBJECT, "", ()
                return True
        if any(interpenetrate(track.shape, observation.shape) for track in kin):
            return False
        rivals = is_changed and all(detection.score > RIVALS * track.score for track in kin)
        return not kin or rivals or any(look_identical(track, observation) for track in kin)

    def _stow(self, before: dict[Track, Shape]) -> None:
        """What was in a container that moved, and is not seen now, went with it."""
        for container, earlier in before.items():
            if container.shape is earlier or earlier.opening is None:
                continue
            for track in self.contents(container):
                if track.shape is before.get(track) and not (track.seen or track.carried):
                    moved = container.shape.center - earlier.center
                    track.move(translation(moved))
                    track.stowed = track.stowed or track.presence.vacated


def _is_changed(observation: Observation, change_mask: Mask) -> bool:
    return bool(change_mask[observation.mask].mean() > CHANGED_SHARE)


def _arrived(detection: Detection, arrival_boxes: Sequence[Array]) -> bool:
    return any(iou(detection.box, box) > SAME_BOX for box in arrival_boxes)
