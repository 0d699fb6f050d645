"""Mono clips, at the sample rate that the models take."""

import librosa
import numpy as np
from numpy.typing import NDArray

Clip = NDArray[np.float32]
"""Samples of one channel."""

RATE = 16000
CLIP_SECONDS = 5.0
"""The most of a sound that is used to name it."""
NAME_AFTER = 2.0
"""Seconds after which a sound is named although it has not ended."""


def to_mono(samples: NDArray[np.float32], rate: int, new_rate: int = RATE) -> Clip:
    """The loudest channel, since a mix of channels could cancel itself."""
    loudest = samples[:, samples.var(axis=0).argmax()]
    return librosa.resample(loudest, orig_sr=rate, target_sr=new_rate)
