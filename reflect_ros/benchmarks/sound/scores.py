"""Scores hearing on recorded sounds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reflect_ros.audio import Listener
from reflect_ros.audio.clips import RATE, Clip
from reflect_ros.audio.encoder import SoundEncoder
from reflect_ros.audio.impact import is_impact
from reflect_ros.audio.room_noise import (
    BROWN,
    LEAD,
    PINK,
    WHITE,
    noise,
    segment_in_noise,
    with_room_noise,
)
from reflect_ros.audio.taught_classifier import Example, TaughtClassifier
from reflect_ros.audio.teaching import make_example, read_clip, sounding_part
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.audio import AudioSettings
from reflect_ros.model.sound import Sound

FLOORS = (-60, -50, -40, -30)
COLORS = (WHITE, PINK, BROWN)
OVER_FLOOR = 10
NOISE_SECONDS = 600
EXAMPLES, DRAWS = 5, 10
TEST_ROOM, TEST_SEED = 20, 1
"""Test recordings get another signal-to-noise ratio and noise seed than taught examples."""


@dataclass(frozen=True, eq=False)
class EmbeddedClip:
    example: Example
    streamed: NDArray[np.float32]
    """The embedding of what the segmenter finds in it with room noise added."""
    streamed_impact: bool


def segmentation_scores(files: Sequence[Path]) -> dict[str, float]:
    clips = [sounding_part(read_clip(file), file.stem) for file in files]
    cases = list(product(clips, FLOORS, COLORS))
    found = sum(_is_found(*case, seed) for seed, case in enumerate(cases))
    rooms = [(floor, COLORS[k % len(COLORS)]) for k, floor in enumerate(FLOORS)]
    false = sum(len(_listen(noise(NOISE_SECONDS, *room, TEST_SEED))) for room in rooms)
    return {
        "segmentation_cases": len(cases),
        "segmentation_found": found / len(cases),
        "noise_minutes": len(rooms) * NOISE_SECONDS // 60,
        "false_events": false,
    }


def _is_found(clip: Clip, floor: float, color: int, seed: int) -> bool:
    """A sound must span the recording's loudest moment, and not outlast the recording."""
    loudest, end = LEAD + np.abs(clip).argmax() / RATE, LEAD + len(clip) / RATE
    slack = 0.1
    return any(
        LEAD - slack <= sound.start <= loudest + slack and loudest <= sound.end <= end + slack
        for sound in _listen(with_room_noise(clip, OVER_FLOOR, floor, color, seed))
    )


def _listen(samples: Clip) -> list[Sound]:
    listener = Listener(Settings(audio=AudioSettings(clap_model=None)))
    reports = [
        listener.hear(AudioChunk(start / RATE, samples[start : start + RATE, None], RATE))
        for start in range(0, len(samples), RATE)
    ]
    sounds = [sound for report in reports for sound in report.sounds]
    return [*sounds, *filter(None, [reports[-1].ongoing])]


def embed_recordings(files: Iterable[Path], model: str) -> Iterator[EmbeddedClip]:
    """Each is labelled by its folder."""
    encoder = SoundEncoder(model)
    for file in files:
        label = file.parent.name
        clip = sounding_part(read_clip(file), label)
        example = make_example(encoder, label, clip)
        if heard := segment_in_noise(clip, TEST_ROOM, PINK, TEST_SEED):
            yield EmbeddedClip(
                example, encoder.embed(heard.clip()[:, 0]), is_impact(heard.envelope())
            )
        else:
            yield EmbeddedClip(example, np.full_like(example.embeddings[0], np.nan), False)


def naming_scores(recordings: Sequence[EmbeddedClip]) -> dict[str, float]:
    draws = np.array([_draw(recordings, seed) for seed in range(DRAWS)])
    whole, streamed, refused = draws.mean(axis=0).tolist()
    return {
        "recordings": len(recordings),
        "accuracy": whole,
        "accuracy_deviation": float(draws[:, 0].std()),
        "accuracy_streamed": streamed,
        "untaught_refused": refused,
    }


def _draw(recordings: Sequence[EmbeddedClip], seed: int) -> tuple[float, float, float]:
    """A sound that is given no label counts as wrong."""
    random = np.random.default_rng(seed)
    labels = np.array([recording.example.label for recording in recordings])
    names = np.unique(labels)
    chosen = [k for n in names for k in random.permutation(np.flatnonzero(labels == n))[:EXAMPLES]]
    taught = [recordings[k].example for k in chosen]
    tests = [recording for k, recording in enumerate(recordings) if k not in chosen]

    classifier = TaughtClassifier(taught)
    whole = [_label(classifier, test.example) == test.example.label for test in tests]
    streamed = [classifier.label(t.streamed, t.streamed_impact) == t.example.label for t in tests]

    untaught = random.permutation(names)[: len(names) // 2]
    partial = TaughtClassifier([example for example in taught if example.label not in untaught])
    refused = [_label(partial, t.example) is None for t in tests if t.example.label in untaught]
    return float(np.mean(whole)), float(np.mean(streamed)), float(np.mean(refused))


def _label(classifier: TaughtClassifier, recording: Example) -> str | None:
    return classifier.label(recording.embeddings[0], recording.impact)
