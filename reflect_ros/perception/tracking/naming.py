"""Decides which names deserve a second opinion, given what is known and what the task expects."""

from collections import deque
from dataclasses import replace

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.detection.closeup import doubtful
from reflect_ros.perception.detection.detections import SAME_BOX, Detection
from reflect_ros.perception.detection.recognizer import Recognizer
from reflect_ros.perception.geometry.boxes import overlap
from reflect_ros.perception.geometry.shape import LEVEL
from reflect_ros.perception.geometry.view import Mask, View
from reflect_ros.perception.networks.classifier import BACKGROUND
from reflect_ros.perception.networks.crops import object_crop
from reflect_ros.perception.segmentation.masks import bounds
from reflect_ros.perception.segmentation.observation import ALIKE, Sighting
from reflect_ros.perception.tracking.memory import MOST_TRACKS, NEWS, OUTSCORED, Memory

EXPECTED = 20.0
"""The odds for a name that the task awaits, and against one that a different-looking thing has."""
LIKELY = 0.8
"""From this score of the detector's, a crop may change a solid body's name but not remove it."""


class Namer:
    def __init__(self, recognizer: Recognizer, memory: Memory) -> None:
        self._recognizer = recognizer
        self._memory = memory
        self._refused: deque[Detection] = deque(maxlen=MOST_TRACKS)
        self._reasons: dict[str, str] = {}

    @property
    def limits(self) -> list[str]:
        """Why a name that is still missing was not given to the likeliest body."""
        missing = self._recognizer.described - {track.kind for track in self._memory.tracks}
        return [reason for kind, reason in self._reasons.items() if kind in missing]

    def upheld(self, detections: list[Detection]) -> list[Detection]:
        """A name that was refused at a place stays so, until it scores far better there.

        A still object gets many looks, and one of them would pass a wrong name by chance.
        """

        def was_refused(found: Detection) -> bool:
            return any(
                old.kind == found.kind
                and found.score < OUTSCORED * old.score
                and overlap(old.box, found.box) > SAME_BOX
                for old in self._refused
            )

        self._refused.extend(
            [each for each in detections if each.refused and not was_refused(each)]
        )
        return [
            replace(each, sure=False, solid=False) if each.sure and was_refused(each) else each
            for each in detections
        ]

    def sharpened(self, view: View, detections: list[Detection], news: Mask) -> list[Detection]:
        """A first look is close throughout; a later one only at what is both new and doubtful."""
        is_first = not any(track.named for track in self._memory.tracks)
        subjects = [
            each
            for each in detections
            if each.sure
            and (cells := news[view.window(each.box)]).sum() > NEWS * cells.size
            and (is_first or doubtful(each, detections))
        ]
        return self._recognizer.look_closer(view.frame.color, detections, subjects)

    def confirmed(self, view: View, sightings: list[Sighting]) -> list[Sighting]:
        """Each with the name that its crop bears out, unless it has been named before."""
        awaited = self.awaited - {each.detection.kind for each in sightings}
        named: list[Sighting] = []
        for each in sorted(sightings, key=lambda each: -each.detection.score):
            is_film = not each.named and each.shape.size[2] < LEVEL
            if is_film or self._memory.knows(each):
                named.append(each)
                continue
            kind = each.detection.kind
            if reason := self._recognizer.contradicts(kind, each.cloud.colors, view.frame.color):
                self._reasons[kind] = reason
                nameless = Detection(UNKNOWN_OBJECT, 0.0, each.detection.box)
                named.append(replace(each, detection=nameless))
                continue
            unlike = (other for other in named if other.cloud.likeness(each.cloud) < ALIKE)
            prior = {other.detection.kind: 1 / EXPECTED for other in unlike}
            prior |= dict.fromkeys(awaited, EXPECTED)
            if each.detection.score > LIKELY and not each.shape.flat:
                prior[BACKGROUND] = 0.0  # It has a body, however like the table its picture is.
            crop = object_crop(view.frame.color, bounds(view, each.mask))
            detection = self._recognizer.confirm(each.detection, crop, prior)
            named.append(replace(each, detection=detection))
        return named

    def find_awaited(self, view: View) -> None:
        """What the task names, and is not known, may be known under another name or none."""
        settled = self._recognizer.sought | self._recognizer.described
        for track in self._memory.tracks:
            if self.awaited and track.seen and track.name not in settled:
                nameless = Detection(UNKNOWN_OBJECT, 0.0, view.box_of(track.shape.sample))
                crop = object_crop(view.frame.color, nameless.box)
                found = self._recognizer.confirm(
                    nameless, crop, dict.fromkeys(self.awaited, EXPECTED)
                )
                if found.kind in self.awaited:
                    self._memory.rename(track, found)

    @property
    def awaited(self) -> set[str]:
        """The taught objects that the task names, and that have not been found."""
        return self._recognizer.sought - {track.kind for track in self._memory.tracks}
