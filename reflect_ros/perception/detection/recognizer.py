"""Labels boxes: taught objects by their classifier, and the others by their descriptions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.scene import UNKNOWN_OBJECT, Target
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection.closeup import (
    CLEAR_OF_EDGE,
    enlarged,
    out_of_window,
    window_shows,
    windows_on,
)
from reflect_ros.perception.detection.color_words import color_words, contradicts_colors
from reflect_ros.perception.detection.detections import RIVAL, Detection, candidates, distinct
from reflect_ros.perception.geometry import Colors, box_area, mirror_boxes
from reflect_ros.perception.networks import (
    BACKGROUND,
    EMBEDDER,
    Classifier,
    Detector,
    Proposals,
    StockDetector,
    load_detector,
    load_embedder,
    object_files,
)

PROMPT = "a photo of a {}"
ANYTHING = "object"
LARGEST_UNNAMED_BOX = 0.1
MAX_UNNAMED = 12
TAUGHT_PROBABILITY = 0.4
DETECTOR_ODDS = (2.0, 1e4)
"""Limits on the odds given to the detector's label when a crop is classified.

The detector's own odds are squared for this, because the crop classifier is overconfident.
"""


class Recognizer:
    def __init__(self, settings: Settings, detector: Detector | None = None) -> None:
        self._settings = settings.perception
        self._detector = detector
        self._fixtures = list(settings.cell.fixtures)
        self._described: dict[str, str] = {}
        self._lookalikes: dict[str, tuple[str, ...]] = {}
        self.taught_targets: set[str] = set()
        """The taught objects that the task names."""
        self._box_classifier: Classifier | None = None
        self._crop_classifier: Classifier | None = None
        if settings.taught and (files := object_files(settings.taught))[0].exists():
            self._box_classifier, self._crop_classifier = map(
                Classifier.load, files, (self._settings.detector, EMBEDDER)
            )
        self._taught = (
            [str(name) for name in self._box_classifier.classes] if self._box_classifier else []
        )
        self.limits: tuple[str, ...] = ()
        if settings.taught and not settings.taught.is_dir():
            self.limits += (f"Nothing is taught: there is no folder {settings.taught} (taught).",)
        self._is_loaded = detector is not None

    def warm_up(self) -> None:
        if not self._is_loaded:
            self._is_loaded = True
            try:
                self._detector = load_detector(self._settings.detector)
            except ModelUnavailableError as error:
                self.limits += (f"No object can be recognised: {error} (perception.detector).",)

    def look_for(self, targets: Sequence[Target]) -> bool:
        """Sets the task's objects. Returns whether the detector's prompts have changed."""
        # Taught objects and fixtures need no prompt. A plan's "burner" matches "left burner".
        known = [f" {name}" for name in (*self._taught, *self._fixtures)]
        before = self._described
        self.taught_targets = {target.name for target in targets} & {*self._taught}
        self._described = {
            target.name: target.description
            for target in targets
            if not target.surface and not any(name.endswith(f" {target.name}") for name in known)
        }
        self._lookalikes = {t.name: t.lookalikes for t in targets if t.name in self._described}
        return self._described != before

    @property
    def described(self) -> set[str]:
        return set(self._described)

    def detect(self, color: Colors) -> list[Detection]:
        """Labelled boxes, best first, followed by boxes of unnamed objects."""
        self.warm_up()
        if self._detector is None:
            return []
        others = [*dict.fromkeys(chain(*self._lookalikes.values()))]
        # It needs a forward pass per name, so skip the lookalikes.
        if isinstance(self._detector, StockDetector):
            others = []
        texts = (*self._described.values(), *others, ANYTHING)
        proposals = self._detector.propose(color, [PROMPT.format(text) for text in texts])
        min_score = self._settings.min_score
        found = self._by_classifier(proposals)
        found += self._by_description(proposals, others)
        unnamed = candidates(proposals.boxes, [UNKNOWN_OBJECT], proposals.scores[:, -1:], min_score)
        unnamed = [
            each for each in unnamed if each.confident and box_area(each.box) < LARGEST_UNNAMED_BOX
        ]
        return distinct([*found, *unnamed[:MAX_UNNAMED]])

    def detect_mirrored(self, color: Colors) -> list[Detection]:
        """Detects in the mirrored image, where the scores differ, to find what was missed."""
        found = self.detect(np.ascontiguousarray(color[:, ::-1]))
        return [replace(each, box=mirror_boxes(each.box)) for each in found]

    def detect_in_closeups(
        self, color: Colors, detections: list[Detection], subjects: Sequence[Detection]
    ) -> list[Detection]:
        """Detects the taught objects again, in close-ups around the `subjects`."""
        for window in windows_on([each for each in subjects if each.kind in self._taught]):
            assert self._detector is not None
            seen = self._detector.propose(enlarged(color, window), [PROMPT.format(ANYTHING)])
            found = self._by_classifier(replace(seen, boxes=out_of_window(window, seen.boxes)))
            whole = [each for each in found if window_shows(window, each.box, CLEAR_OF_EDGE / 4)]
            rest = [
                each
                for each in detections
                if not (each.kind in self._taught and window_shows(window, each.box))
            ]
            ranked = sorted(whole + rest, key=lambda each: (not each.named, -each.score))
            detections = distinct(ranked)
        return detections

    def contradicts(self, kind: str, pixels: Colors, picture: Colors) -> str:
        """Why an object with these pixels does not fit the description of `kind`; else empty."""
        description = self._described.get(kind, "")
        if not contradicts_colors(words := color_words(description), pixels, picture):
            return ""
        return f"What looks most like the {description} is not {' or '.join(words)}."

    def _by_description(self, proposals: Proposals, others: list[str]) -> list[Detection]:
        """Also scores lookalikes: a prompt matches something even if its object is absent."""
        own, rivals = np.split(proposals.scores[:, :-1], [len(self._described)], axis=1)
        best = np.zeros_like(own)
        for column, name in enumerate(self._described):
            best[:, column] = rivals[:, np.isin(others, self._lookalikes[name])].max(1, initial=0)
        min_score = self._settings.min_score
        return candidates(
            proposals.boxes, list(self._described), own, min_score, own >= RIVAL * best
        )

    def _by_classifier(self, proposals: Proposals) -> list[Detection]:
        if not self._box_classifier or not proposals.embeddings.size:
            return []
        columns = self._box_classifier.classes != BACKGROUND
        probabilities = self._box_classifier.probabilities(proposals.embeddings)[:, columns]
        names = self._box_classifier.classes[columns].tolist()
        return candidates(proposals.boxes, names, probabilities, TAUGHT_PROBABILITY)

    def confirm(self, detection: Detection, crop: Colors, prior: Mapping[str, float]) -> Detection:
        """Labels a new object from its crop and its detection, given `prior` odds of some names."""
        classifier = self._crop_classifier
        if (
            classifier is None
            or not crop.size
            or (detection.named and detection.kind not in self._taught)
        ):
            return detection
        try:
            probabilities = classifier.probabilities(load_embedder().of_object(crop))
        except ModelUnavailableError as error:
            self._crop_classifier = None
            self.limits += (f"Taught objects may be confused: {error} (taught).",)
            return detection
        odds = np.clip((detection.score / (1.001 - detection.score)) ** 2, *DETECTOR_ODDS)
        probabilities *= np.where(classifier.classes == detection.kind, odds, 1)
        probabilities *= [prior.get(str(name), 1.0) for name in classifier.classes]
        kind, probability = (
            str(classifier.classes[probabilities.argmax()]),
            float(probabilities.max() / probabilities.sum()),
        )
        if kind == BACKGROUND or probability < (
            TAUGHT_PROBABILITY if detection.named else 2 * TAUGHT_PROBABILITY
        ):
            return Detection(UNKNOWN_OBJECT, 0.0, detection.box)
        return Detection(kind, probability, detection.box)
