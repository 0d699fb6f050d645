"""Names a sound: by taught examples, else by CLAP, else as an impact, else as unknown."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from reflect_ros.audio.clap import ClapLabeller
from reflect_ros.audio.clips import to_mono
from reflect_ros.audio.encoder import SoundEncoder
from reflect_ros.audio.impact import is_impact
from reflect_ros.audio.segmenter import Segment
from reflect_ros.audio.taught_classifier import TaughtClassifier, load_examples
from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.settings import Settings
from reflect_ros.model.sound import IMPACT, UNKNOWN_SOUND

Model = TypeVar("Model")


class Labeller:
    """Each model is loaded when first needed. One that is not available is tried only once."""

    def __init__(self, settings: Settings) -> None:
        self.limits: tuple[str, ...] = ()
        self._settings = audio = settings.audio
        examples = load_examples(settings.taught, audio.taught_model) if settings.taught else None
        self._taught = TaughtClassifier(examples) if examples else None

    def load(self) -> None:
        _ = self._encoder, self._clap

    def label(self, sound: Segment, rate: int) -> str:
        samples, impact, label = sound.clip(), is_impact(sound.envelope()), None
        if self._taught and self._encoder:
            label = self._taught.label(self._encoder.embed(to_mono(samples, rate)), impact)
        if label is None and self._clap:
            label = self._clap.label(samples, rate)
        return label or (IMPACT if impact else UNKNOWN_SOUND)

    @cached_property
    def _encoder(self) -> SoundEncoder | None:
        if self._taught is None:
            return None
        return self._try(SoundEncoder, "taught_model", "Taught sounds are not recognised")

    @cached_property
    def _clap(self) -> ClapLabeller | None:
        if self._settings.clap_model is None:
            return None
        return self._try(
            lambda name: ClapLabeller(name, self._settings.labels),
            "clap_model",
            "Only impacts and taught sounds are named",
        )

    def _try(self, load: Callable[[str], Model], setting: str, loss: str) -> Model | None:
        name = getattr(self._settings, setting)
        try:
            return load(name)
        except (ModelUnavailableError, OSError, ValueError):  # Or its folder is damaged.
            self.limits += (f"{loss}: the model {name} (audio.{setting}) is not available.",)
            return None
