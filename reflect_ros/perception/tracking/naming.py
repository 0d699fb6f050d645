"""Checks the detector's labels against close-ups, crops, earlier refusals and the task."""

from collections import deque
from dataclasses import replace

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.detection import SAME_BOX, Detection, Recognizer, needs_closeup
from reflect_ros.perception.geometry import LEVEL, Mask, View, iou
from reflect_ros.perception.networks import BACKGROUND, object_crop
from reflect_ros.perception.segmentation import SIMILAR_COLORS, Observation, mask_box
from reflect_ros.perception.tracking.memory import CHANGED_SHARE, MAX_TRACKS, OUTSCORED, Memory

EXPECTED = 20.0
"""Prior odds for a missing target's name, and against a name that an unlike object already has."""
LIKELY = 0.8
"""From this detector score, a crop may change the name of a non-flat object but not remove it."""


class Namer:
    def __init__(self, recognizer: Recognizer, memory: Memory) -> None:
        self._recognizer = recognizer
        self._memory = memory
        self._refused: deque[Detection] = deque(maxlen=MAX_TRACKS)
        self._reasons: dict[str, str] = {}

    @property
    def limits(self) -> list[str]:
        """For each target that is still missing, why its best candidate was rejected."""
        missing = self._recognizer.described - {track.kind for track in self._memory.tracks}
        return [reason for kind, reason in self._reasons.items() if kind in missing]

    def keep_refusals(self, detections: list[Detection]) -> list[Detection]:
        """Keeps refusing a name once refused at a place, until it scores far higher there.

        A still object is detected many times, so a wrong name could pass once by chance.
        """

        def was_refused(found: Detection) -> bool:
            return any(
                old.kind == found.kind
                and found.score < OUTSCORED * old.score
                and iou(old.box, found.box) > SAME_BOX
                for old in self._refused
            )

        self._refused.extend(
            [each for each in detections if each.refused and not was_refused(each)]
        )
        return [
            replace(each, confident=False, is_object=False)
            if each.confident and was_refused(each)
            else each
            for each in detections
        ]

    def refine_boxes(
        self, view: View, detections: list[Detection], change_mask: Mask
    ) -> list[Detection]:
        """Detects in close-ups: all changed boxes at first, then only uncertain or crowded ones."""
        is_first = not any(track.named for track in self._memory.tracks)
        subjects = [
            each
            for each in detections
            if each.confident
            and (cells := change_mask[view.window(each.box)]).sum() > CHANGED_SHARE * cells.size
            and (is_first or needs_closeup(each, detections))
        ]
        return self._recognizer.detect_in_closeups(view.frame.color, detections, subjects)

    def confirm_names(self, view: View, observations: list[Observation]) -> list[Observation]:
        """Relabels each observation from its colours and its crop, unless it is already tracked."""
        missing_targets = self.missing_targets - {each.detection.kind for each in observations}
        named: list[Observation] = []
        for each in sorted(observations, key=lambda each: -each.detection.score):
            is_flat = not each.named and each.shape.size[2] < LEVEL
            if is_flat or self._memory.knows(each):
                named.append(each)
                continue
            kind = each.detection.kind
            if reason := self._recognizer.contradicts(kind, each.cloud.colors, view.frame.color):
                self._reasons[kind] = reason
                unnamed = Detection(UNKNOWN_OBJECT, 0.0, each.detection.box)
                named.append(replace(each, detection=unnamed))
                continue
            unlike = (
                other
                for other in named
                if other.cloud.color_similarity(each.cloud) < SIMILAR_COLORS
            )
            prior = {other.detection.kind: 1 / EXPECTED for other in unlike}
            prior |= dict.fromkeys(missing_targets, EXPECTED)
            if each.detection.score > LIKELY and not each.shape.flat:
                # Depth shows an object, even if its crop resembles the table.
                prior[BACKGROUND] = 0.0
            crop = object_crop(view.frame.color, mask_box(view, each.mask))
            detection = self._recognizer.confirm(each.detection, crop, prior)
            named.append(replace(each, detection=detection))
        return named

    def find_missing_targets(self, view: View) -> None:
        """Classifies visible tracks again: a missing target may be tracked under another name."""
        task_names = self._recognizer.taught_targets | self._recognizer.described
        for track in self._memory.tracks:
            if self.missing_targets and track.seen and track.name not in task_names:
                unnamed = Detection(UNKNOWN_OBJECT, 0.0, view.box_of(track.shape.extreme_points))
                crop = object_crop(view.frame.color, unnamed.box)
                found = self._recognizer.confirm(
                    unnamed, crop, dict.fromkeys(self.missing_targets, EXPECTED)
                )
                if found.kind in self.missing_targets:
                    self._memory.rename(track, found)

    @property
    def missing_targets(self) -> set[str]:
        """The taught objects that the task names, and that have not been found."""
        return self._recognizer.taught_targets - {track.kind for track in self._memory.tracks}
