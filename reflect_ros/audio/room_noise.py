"""Adds synthetic room noise to recordings, to augment taught examples and for benchmarks."""

import numpy as np
from numpy.typing import NDArray

from reflect_ros.audio.bands import BandMeter
from reflect_ros.audio.clips import RATE, Clip
from reflect_ros.audio.segmenter import Segment, Segmenter
from reflect_ros.model.settings.audio import AudioSettings

WHITE, PINK, BROWN = 0, 1, 2
"""The exponent with which a noise's power falls with frequency."""
LEAD = 1.0
"""Seconds of noise alone before and after a recording."""


def noise(seconds: float, level: float, color: int, seed: int) -> Clip:
    """`level` is its RMS in dBFS."""
    length = round(seconds * RATE)
    frequencies = np.maximum(np.fft.rfftfreq(length, 1 / RATE), 20.0)
    white = np.random.default_rng(seed).standard_normal(length)
    return _at_level(np.fft.irfft(np.fft.rfft(white) * frequencies ** (-color / 2), length), level)


def with_room_noise(clip: Clip, over: float, floor: float, color: int, seed: int = 0) -> Clip:
    """The clip with its RMS `over` decibels above noise at `floor` dBFS."""
    sound = np.pad(_at_level(clip, floor + over), round(LEAD * RATE))
    return sound + noise(len(sound) / RATE, floor, color, seed)


def segment_in_noise(clip: Clip, over: float, color: int, seed: int = 0) -> Segment | None:
    """The strongest sound that the segmenter finds in a clip with room noise added."""
    samples = with_room_noise(clip, over, -50, color, seed)
    segmenter = Segmenter(AudioSettings().threshold)
    ended = map(segmenter.push, BandMeter(RATE, 1).frames(0.0, samples[:, None]))
    return max(filter(None, ended), key=lambda sound: sound.envelope().sum(), default=None)


def _at_level(samples: NDArray[np.floating], level: float) -> Clip:
    return np.asarray(samples / samples.std() * 10 ** (level / 20), np.float32)
