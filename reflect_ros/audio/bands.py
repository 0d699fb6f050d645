"""A stream of samples as a stream of short frames, each with its power in a few mel bands."""

from dataclasses import dataclass

import librosa
import numpy as np
from numpy.typing import NDArray

HOP = 0.016
"""Seconds between frames. Each frame is two hops long."""
BANDS = 16
LOWEST, HIGHEST = 80.0, 7600.0
"""Hertz: above mains hum and rumble, and within what a 16 kHz microphone gives."""


@dataclass(frozen=True, eq=False)
class Frame:
    stamp: float
    power: NDArray[np.float64]
    """By band, averaged over channels. White noise gives its variance in each."""
    samples: NDArray[np.float32]
    """The hop that starts at `stamp`, as an array of samples by channels."""


class BandMeter:
    """Works at the microphone's own rate, so nothing is resampled until there is a sound."""

    def __init__(self, rate: int, channels: int) -> None:
        self.rate, self.channels = rate, channels
        self._hop = round(HOP * rate)
        window = librosa.filters.get_window("hann", 2 * self._hop)
        self._window = window / np.linalg.norm(window)
        self._filters = librosa.filters.mel(
            sr=rate, n_fft=len(window), n_mels=BANDS, fmin=LOWEST, fmax=min(HIGHEST, rate / 2),
            norm=1,
        )  # fmt: skip
        self._waiting = np.empty((0, channels), np.float32)

    def frames(self, stamp: float, samples: NDArray[np.float32]) -> list[Frame]:
        """The frames that these samples, the first taken at `stamp`, complete."""
        stamp -= len(self._waiting) / self.rate
        stream = np.concatenate([self._waiting, samples])
        starts = range(0, len(stream) - len(self._window) + 1, self._hop)
        self._waiting = stream[len(starts) * self._hop :]
        return [self._frame(stamp + start / self.rate, stream[start:]) for start in starts]

    def _frame(self, stamp: float, stream: NDArray[np.float32]) -> Frame:
        channels = stream[: len(self._window)].T
        power = np.square(np.abs(np.fft.rfft(channels * self._window))).mean(axis=0)
        return Frame(stamp, self._filters @ power, stream[: self._hop].copy())
