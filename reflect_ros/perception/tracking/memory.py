"""The objects known so far, kept by the paper's four operations: add, update, replace, delete."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, product

import numpy as np

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.detection.detections import NESTED, SAME_BOX, Detection, distinct
from reflect_ros.perception.geometry.arm_mask import ArmBody
from reflect_ros.perception.geometry.boxes import overlap, share_within, union
from reflect_ros.perception.geometry.shape import Shape, same_room, shared_volume
from reflect_ros.perception.geometry.view import Array, Mask, View
from reflect_ros.perception.segmentation.observation import ALIKE, Sighting, sight
from reflect_ros.perception.tracking.association import (
    belongs_to,
    fit_elsewhere,
    fit_in_place,
    pair_off,
    twins,
    without_neighbours,
)
from reflect_ros.perception.tracking.track import Thing, Track, shift, weigh

MOST_TRACKS = 100
MOST_DELETED = 20
"""Deleted objects are kept this many, so that one that comes back has its name again."""
GONE_AFTER = 0.25
"""Seconds for which a place must be seen empty."""
NEWS = 0.25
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
        for track, evidence in zip(self.tracks, weigh(view, self.tracks), strict=True):
            track.evidence, track.seen = evidence, evidence.present and not track.lost
            if not evidence.vacated:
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
        self, view: View, detections: Sequence[Detection], arrivals: Sequence[Array]
    ) -> list[Detection]:
        """The boxes to segment, in order of precedence: known objects come before new names."""
        in_sight = [track for track in self.tracks if track.seen and track.name]
        astray = {track.kind for track in (*self.tracks, *self._deleted) if track not in in_sight}
        expected = [
            Detection(track.kind, 0.0, view.box_of(track.shape.sample), sure=False)
            for track in in_sight
        ]
        sure = [each for each in detections if each.sure and each.named]
        awaited = [each for each in detections if each.named and each.kind in astray]
        return distinct(
            [
                *(
                    replace(each, box=union(each.box, known.box))
                    for each, known in product(sure, expected)
                    if each.kind == known.kind and share_within(known.box, each.box) > NESTED
                ),
                *(each for each in expected if each.named),
                *sure,
                *(each for each in expected if not each.named),
                *(replace(each, solid=_arrived(each, arrivals)) for each in awaited),
                *(Detection(UNKNOWN_OBJECT, 0.0, box) for box in arrivals),
                *(each for each in detections if not each.named),
            ]
        )

    def gather(self, view: View, sightings: Sequence[Sighting], sought: set[str]) -> list[Sighting]:
        """Joins the pieces into which a known object has been cut, under its own name.

        A piece that answers to a `sought` name, which nothing has yet, stays apart.
        """
        sought = sought - {track.kind for track in self.tracks}
        wholes: list[Sighting | None] = [
            each for each in sightings if each.detection.kind in sought and each.detection.sure
        ]
        rest = [each for each in sightings if each not in wholes]
        for track in (track for track in self.tracks if track.seen and track.named):
            pieces = [each for each in rest if belongs_to(track, each, view.noise)]
            own = [
                each
                for each in rest
                if each.detection.kind == track.kind and fit_in_place(track, each)
            ]
            if pieces := list(dict.fromkeys(own[:1] + pieces)):
                rest = [each for each in rest if each not in pieces]
                first = replace(pieces[0].detection, kind=track.kind)
                mask = np.any([piece.mask for piece in pieces], axis=0)
                wholes.append(pieces[0] if pieces == own else sight(view, first, mask))
        return [*filter(None, wholes), *rest]

    def revise(
        self, view: View, sightings: Sequence[Sighting], arm: ArmBody | None, news: Mask
    ) -> list[Sighting]:
        """Takes in what a look found. Returns the new things at the hand, which may be fingers.

        Masks vary from look to look, so nothing is changed where the picture has not: `news`.
        """
        before = {track: track.shape for track in self.tracks}
        sightings = [
            without_neighbours(view, each, self.tracks, news) if _is_fresh(each, news) else each
            for each in sightings
        ]
        fresh = {each for each in sightings if _is_fresh(each, news)}
        tracks, rest = list(self.tracks), list(sightings)
        for track, sighting in pair_off(tracks, rest, fit_in_place):
            self._name(track, sighting, sighting in fresh)
            if track.seen and any(
                each.named and belongs_to(track, each, view.noise) for each in rest
            ):
                track.replace(sighting)  # It had swallowed a neighbour that the detector missed.
            else:
                track.take_in(sighting, view, arm, sighting in fresh)
        at_hand = [each for each in rest if arm and arm.touches(each.shape.points)]
        rest = [each for each in rest if each not in at_hand]
        astray = [each for each in tracks if not each.seen or each.guessed_at is not None]
        astray = [each for each in astray if each in self.tracks]
        astray = [each for each in astray if not (each.carried and each.lost)]
        new = [each for each in rest if each in fresh]
        for track, sighting in pair_off(astray + self._deleted, new, fit_elsewhere):
            self._restore(track, sighting)
            rest.remove(sighting)
        for sighting in rest:
            self._consider(sighting, sighting in fresh)
        self._stow(before)
        return at_hand

    def knows(self, sighting: Sighting) -> bool:
        """Whether a sighting is of an object in plain sight, and says nothing new of its name."""
        fitting = (track for track in self.tracks if track.seen and fit_in_place(track, sighting))
        return any(track.named or not sighting.named for track in fitting)

    def add(self, sighting: Sighting) -> Track:
        kind = sighting.detection.kind
        track = Track(sighting, self.free_name(kind) if sighting.named else "")
        self.tracks.append(track)
        if len(self.tracks) > MOST_TRACKS:
            spare = (each for each in self.tracks[:-1] if not each.carried)
            self.delete(min(spare, key=lambda each: (bool(each.name), each.seen)))
        return track

    def delete(self, track: Track) -> None:
        self.tracks.remove(track)
        if track.name:
            self._deleted = [*self._deleted, track][-MOST_DELETED:]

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

    def contents(self, container: Thing) -> list[Track]:
        """What rests in or on a thing, directly or not."""
        found = [container]
        for base in found:
            found += [track for track in self.tracks if base.bears(track) and track not in found]
        return [track for track in found[1:] if isinstance(track, Track)]

    def _consider(self, sighting: Sighting, fresh: bool) -> None:
        if not (self._believed(sighting, fresh) if sighting.named else fresh):
            return
        for track in list(self.tracks):
            ousted = shared_volume(track.shape, sighting.shape)[0] > OUSTED
            if ousted and not (track.seen or track.carried or track.lost):
                self.delete(track)
        self.add(sighting)

    def _restore(self, track: Track, sighting: Sighting) -> None:
        if track in self._deleted:
            self._deleted.remove(track)
            self.tracks.append(track)
        track.replace(sighting)
        track.carried = False
        self._name(track, sighting, fresh=True)

    def _name(self, track: Track, sighting: Sighting, fresh: bool) -> None:
        """An unnamed object takes the name that it is now recognised by."""
        detection = sighting.detection
        if track.kind == detection.kind:
            track.score = max(track.score, detection.score)
        elif not track.named and self._believed(sighting, fresh):
            self.rename(track, detection)

    def _believed(self, sighting: Sighting, fresh: bool) -> bool:
        """Whether to take a sighting for one more of its kind. It may unseat a weaker claim."""
        detection = sighting.detection
        kin = [track for track in self.tracks if track.kind == detection.kind]
        if not (sighting.named and detection.sure) or any(k.carried and not k.seen for k in kin):
            return False
        for track in kin:
            if track.left and track.cloud.likeness(sighting.cloud) > ALIKE:
                self.delete(track)
                return True
            if detection.score > OUTSCORED * track.score and not twins(track, sighting):
                track.kind, track.name, track.states = UNKNOWN_OBJECT, "", ()
                return True
        if any(same_room(track.shape, sighting.shape) for track in kin):
            return False
        rivals = fresh and all(detection.score > RIVALS * track.score for track in kin)
        return not kin or rivals or any(twins(track, sighting) for track in kin)

    def _stow(self, before: dict[Track, Shape]) -> None:
        """What was in a container that moved, and is not seen now, went with it."""
        for container, earlier in before.items():
            if container.shape is earlier or earlier.opening is None:
                continue
            for track in self.contents(container):
                if track.shape is before.get(track) and not (track.seen or track.carried):
                    moved = container.shape.center - earlier.center
                    track.move(shift(moved))
                    track.stowed = track.stowed or track.evidence.vacated


def _is_fresh(sighting: Sighting, news: Mask) -> bool:
    return bool(news[sighting.mask].mean() > NEWS)


def _arrived(detection: Detection, arrivals: Sequence[Array]) -> bool:
    return any(overlap(detection.box, box) > SAME_BOX for box in arrivals)
