"""Classifies objects' states from crops: by taught examples where there are any, else by CLIP."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakKeyDictionary

import cv2

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.scene import UPSIDE_DOWN, Target
from reflect_ros.model.settings import Settings
from reflect_ros.perception.geometry import Array, Colors, resized
from reflect_ros.perception.networks import (
    EMBEDDER,
    Classifier,
    load_clip,
    load_embedder,
    states_folder,
)
from reflect_ros.perception.tracking.entity import Entity

Model = TypeVar("Model")

MIN_PROBABILITY = 0.8
"""A less likely state is reported as unknown."""
PROMPT = "a photo of a {kind} that is {state}"
THUMBNAIL = (12, 12)
VISIBLE_STEP = 16
"""A crop has changed if any cell of its thumbnail differs by this much, of 255."""


@dataclass
class _Thumbnails:
    latest: Colors
    classified: Colors | None = None


class StateClassifier:
    def __init__(self, settings: Settings) -> None:
        self._clip = settings.perception.state_model
        files = sorted(states_folder(settings.taught).glob("[!.]*.npz")) if settings.taught else []
        self._taught = {file.stem: Classifier.load(file, EMBEDDER) for file in files}
        self._groups: dict[str, tuple[tuple[str, ...], ...]] = {}
        self._thumbnails: WeakKeyDictionary[Entity, _Thumbnails] = WeakKeyDictionary()
        self._missing: dict[str, str] = {}

    @property
    def limits(self) -> tuple[str, ...]:
        return tuple(self._missing.values())

    def warm_up(self) -> None:
        if self._taught:
            self._load("taught", load_embedder)

    def look_for(self, targets: Sequence[Target]) -> None:
        self._groups |= {target.name: target.states for target in targets}
        self._thumbnails.clear()

    def has_opening(self, kind: str) -> bool:
        """Whether a kind is a vessel, which depth can show to be upside down."""
        return any(UPSIDE_DOWN in group for group in self._groups_of(kind))

    def has_states(self, kind: str) -> bool:
        return kind in self._taught or bool(self._untaught(kind))

    def classify(self, entity: Entity, crop: Colors, at_once: bool) -> tuple[str, ...]:
        """An entity's states. They stay until its crop changes and, unless `at_once`, is still."""
        thumbnail = resized(crop, THUMBNAIL)
        known = self._thumbnails.setdefault(entity, _Thumbnails(thumbnail))
        is_still, known.latest = _alike(known.latest, thumbnail), thumbnail
        is_changed = known.classified is None or not _alike(known.classified, thumbnail)
        if not (is_changed and (is_still or at_once)):
            return entity.states
        known.classified = thumbnail
        return (*self._by_example(entity.kind, crop), *self._by_clip(entity.kind, crop))

    def forget(self, entity: Entity) -> None:
        """Makes the entity's next crop count as changed."""
        self._thumbnails.pop(entity, None)

    def _groups_of(self, kind: str) -> tuple[tuple[str, ...], ...]:
        """A "left burner" has the states of the task's "burner"."""
        names = [name for name in self._groups if f" {kind}".endswith(f" {name}")]
        return self._groups[max(names, key=len)] if names else ()

    def _untaught(self, kind: str) -> list[tuple[str, ...]]:
        if self._clip is None:
            return []
        taught = self._taught[kind].classes if kind in self._taught else ()
        return [
            group for group in self._groups_of(kind) if {UPSIDE_DOWN, *taught}.isdisjoint(group)
        ]

    def _by_example(self, kind: str, crop: Colors) -> list[str]:
        if kind not in self._taught or not (embedder := self._load("taught", load_embedder)):
            return []
        classifier = self._taught[kind]
        return _likely_states(
            classifier.classes.tolist(), classifier.probabilities(embedder.of_state(crop))
        )

    def _by_clip(self, kind: str, crop: Colors) -> list[str]:
        states: list[str] = []
        for group in self._untaught(kind):
            clip = self._load("perception.state_model", lambda: load_clip(self._clip))
            if clip and len(group) > 1:
                phrases = [PROMPT.format(kind=kind, state=state) for state in group]
                states += _likely_states(group, clip.probabilities(crop, phrases))
        return states

    def _load(self, setting: str, load: Callable[[], Model]) -> Model | None:
        if setting not in self._missing:
            try:
                return load()
            except ModelUnavailableError as error:
                self._missing[setting] = f"Some object states are unknown: {error} ({setting})."
        return None


def _alike(first: Colors, second: Colors) -> bool:
    return bool(cv2.absdiff(first, second).max() < VISIBLE_STEP)


def _likely_states(states: Sequence[str], probabilities: Array) -> list[str]:
    return [
        state
        for state, probability in zip(states, probabilities, strict=True)
        if probability >= MIN_PROBABILITY
    ]
