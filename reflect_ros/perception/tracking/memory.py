"""Owns the tracks. Keeps them by the paper's four operations: add, update, replace and delete."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from reflect_ros.model.geometry import Transform
from reflect_ros.model.scene import UNKNOWN_OBJECT, Predicate
from reflect_ros.perception.detection import Detection
from reflect_ros.perception.geometry import (
    ArmMask,
    Array,
    Mask,
    Shape,
    View,
    interpenetrate,
    shared_volume,
    translation,
)
from reflect_ros.perception.segmentation import SIMILAR_COLORS, Observation
from reflect_ros.perception.tracking.association import (
    is_part_of,
    look_identical,
    match_elsewhere,
    match_greedily,
    match_in_place,
    without_neighbours,
)
from reflect_ros.perception.tracking.entity import Entity
from reflect_ros.perception.tracking.lifecycle import Placement
from reflect_ros.perception.tracking.presence import check_presence
from reflect_ros.perception.tracking.track import Track

MAX_TRACKS = 100
MAX_DELETED = 20
"""This many deleted tracks are kept, so that an object that comes back gets its old name."""
CHANGED_SHARE = 0.25
"""An observation counts as changed if this share of its mask lies in the change mask."""
REPLACED_SHARE = 0.5
"""An unseen object is deleted when another takes up this share of its box."""
OUTSCORED, COMPARABLE = 2.0, 0.8
"""Ratios to the score of a track of the same kind: to take its name, and to be added beside it."""
ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ")


class Memory:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.deleted: list[Track] = []

    def contents(self, container: Entity) -> list[Track]:
        """The tracks that rest in or on an entity, directly or not."""
        found = [container]
        for base in found:
            found += [t for t in self.tracks if base.is_support_of(t) and t not in found]
        return [track for track in found[1:] if isinstance(track, Track)]

    def knows(self, observation: Observation) -> bool:
        """Whether an observation matches a visible track, and has no name that the track lacks."""
        matches = (t for t in self.tracks if t.seen and match_in_place(t, observation))
        return any(track.named or not observation.named for track in matches)

    def check(self, view: View) -> None:
        """Updates, from a new frame, whether each object is seen at its place."""
        results = check_presence(view, [(t.shape, t.sample_points) for t in self.tracks])
        for track, presence in zip(self.tracks, results, strict=True):
            track.presence, track.seen = presence, presence.present and not track.state.lost
            if presence.vacated:
                track.state = track.state.on_place_empty(view.frame.stamp)
            else:
                track.state = track.state.on_place_not_empty()

    def integrate(
        self,
        view: View,
        observations: Sequence[Observation],
        arm: ArmMask | None,
        change_mask: Mask,
    ) -> list[Observation]:
        """Applies a detection pass. Returns the unmatched observations at the gripper.

        Those may be fingers, so they are not added. Masks vary between passes, so a visible track
        is updated only where `change_mask` shows that the image has changed.
        """
        before = {track: track.shape for track in self.tracks}
        observations = [
            without_neighbours(view, each, self.tracks, change_mask)
            if _is_changed(each, change_mask)
            else each
            for each in observations
        ]
        changed = {each for each in observations if _is_changed(each, change_mask)}
        unmatched, rest = list(self.tracks), list(observations)
        for track, observation in match_greedily(unmatched, rest, match_in_place):
            self._update_name(track, observation, observation in changed)
            if track.seen and any(
                each.named and is_part_of(track, each, view.noise) for each in rest
            ):
                track.replace(observation)  # Its cloud included a neighbour, undetected until now.
            else:
                track.integrate(observation, view, arm, observation in changed)
        at_gripper = [each for each in rest if arm and arm.near_gripper(each.shape.points)]
        rest = [each for each in rest if each not in at_gripper]
        movable = [
            track
            for track in unmatched
            if track in self.tracks and (not track.seen or track.state.released)
            if not (track.state.carried and track.state.lost)
        ]
        new = [each for each in rest if each in changed]
        for track, observation in match_greedily(movable + self.deleted, new, match_elsewhere):
            self._relocate(track, observation)
            rest.remove(observation)
        for observation in rest:
            self._add_if_credible(observation, observation in changed)
        self._move_hidden_contents(before)
        return at_gripper

    def add(self, observation: Observation) -> Track:
        kind = observation.detection.kind
        track = Track(observation, self._take_name(kind) if observation.named else "")
        self.tracks.append(track)
        if len(self.tracks) > MAX_TRACKS:
            spare = (each for each in self.tracks[:-1] if not each.state.carried)
            self.delete(min(spare, key=lambda each: (bool(each.name), each.seen)))
        return track

    def delete(self, track: Track) -> None:
        self.tracks.remove(track)
        if track.name:
            self.deleted = [*self.deleted, track][-MAX_DELETED:]

    def rename(self, track: Track, detection: Detection) -> None:
        track.kind, track.score, track.states = detection.kind, detection.score, ()
        track.name = self._take_name(detection.kind)

    def ensure_name(self, entity: Entity) -> None:
        """Gives an unnamed object a name, so that the graph lists it."""
        entity.name = entity.name or self._take_name(entity.kind)

    def set_states(self, entity: Entity, states: tuple[str, ...]) -> None:
        entity.states = states

    def set_supports(
        self, track: Track, supports: list[tuple[Predicate, Entity]], underside: float
    ) -> None:
        track.supports, track.underside = supports, underside

    def move_contents(self, container: Entity, offset: Array) -> None:
        for track in self.contents(container):
            if not track.state.carried:
                track.move(translation(offset))

    def lift(self, load: Sequence[Track]) -> None:
        """A load is the grasped object, then whatever rests in or on it."""
        for track in load:
            track.state = track.state.on_lifted()

    def carry(self, load: Sequence[Track], motion: Transform, seen: bool) -> None:
        for track in load:
            track.move(motion)
        if load:
            load[0].seen = seen

    def lose(self, load: Sequence[Track]) -> None:
        for track in load:
            track.state, track.seen = track.state.on_lost(), False

    def end_grasp(self, load: Sequence[Track]) -> None:
        for track in load:
            track.state = track.state.on_grasp_ended()

    def put_down(
        self, load: Sequence[Track], drop: float, stamp: float, placement: Placement
    ) -> None:
        """Lowers a released load by `drop`, to its estimated position."""
        load[0].supports = []
        for track in load:
            track.move(translation(np.array([0, 0, -drop])))
            track.state = track.state.on_put_down(stamp, placement)
            track.seen = track.seen and not drop

    def find_released(self, view: View, reach: float, change_mask: Mask) -> None:
        """Searches for each released object within `reach` of its estimated position."""
        for track in self.tracks:
            if track.state.released and not track.state.lost:
                track.find_nearby(view, reach, change_mask)

    def confirm_seen(self, tracks: Sequence[Track]) -> None:
        """Accepts the estimated position of those tracks that the camera sees there."""
        for track in tracks:
            if track.seen:
                track.state = track.state.on_confirmed()

    def settle(self) -> None:
        """Ends every track's wait for more frames."""
        for track in self.tracks:
            track.state = track.state.on_settled()

    def _take_name(self, kind: str) -> str:
        """The first unused name for a kind. A deleted track that had it is forgotten."""
        taken = {track.name for track in self.tracks}
        names = (
            f"{ORDINALS[n]}{kind}" if n < len(ORDINALS) else f"{kind} {n + 1}" for n in count()
        )
        name = next(name for name in names if name not in taken)
        self.deleted = [track for track in self.deleted if track.name != name]
        return name

    def _add_if_credible(self, observation: Observation, is_changed: bool) -> None:
        if not (self._claim_kind(observation, is_changed) if observation.named else is_changed):
            return
        for track in list(self.tracks):
            replaced = shared_volume(track.shape, observation.shape)[0] > REPLACED_SHARE
            if replaced and not (track.seen or track.state.carried or track.state.lost):
                self.delete(track)
        self.add(observation)

    def _relocate(self, track: Track, observation: Observation) -> None:
        if track in self.deleted:
            self.deleted.remove(track)
            self.tracks.append(track)
        track.replace(observation)
        self.end_grasp([track])
        self._update_name(track, observation, is_changed=True)

    def _update_name(self, track: Track, observation: Observation, is_changed: bool) -> None:
        """Keeps a track's best score, and names an unnamed track that is now recognised."""
        detection = observation.detection
        if track.kind == detection.kind:
            track.score = max(track.score, detection.score)
        elif not track.named and self._claim_kind(observation, is_changed):
            self.rename(track, detection)

    def _claim_kind(self, observation: Observation, is_changed: bool) -> bool:
        """Whether to accept an observation as a new object of its detected kind.

        To make way, a displaced track of that kind may be deleted, or a low-scoring one unnamed.
        """
        detection = observation.detection
        same_kind = [track for track in self.tracks if track.kind == detection.kind]
        hidden_in_gripper = any(track.state.carried and not track.seen for track in same_kind)
        if not (observation.named and detection.confident) or hidden_in_gripper:
            return False
        for track in same_kind:
            if track.displaced and track.cloud.color_similarity(observation.cloud) > SIMILAR_COLORS:
                self.delete(track)
                return True
            if detection.score > OUTSCORED * track.score and not look_identical(track, observation):
                track.kind, track.name, track.states = UNKNOWN_OBJECT, "", ()
                return True
        if any(interpenetrate(track.shape, observation.shape) for track in same_kind):
            return False
        comparable = is_changed and all(detection.score > COMPARABLE * t.score for t in same_kind)
        return not same_kind or comparable or any(look_identical(t, observation) for t in same_kind)

    def _move_hidden_contents(self, before: dict[Track, Shape]) -> None:
        """Moves unseen contents along with a container whose shape has changed since `before`."""
        for container, earlier in before.items():
            if container.shape is earlier or earlier.opening is None:
                continue
            for track in self.contents(container):
                if track.shape is before.get(track) and not (track.seen or track.state.carried):
                    track.move(translation(container.shape.center - earlier.center))
                    if track.presence.vacated:
                        track.state = track.state.on_stowed()


def _is_changed(observation: Observation, change_mask: Mask) -> bool:
    return bool(change_mask[observation.mask].mean() > CHANGED_SHARE)
