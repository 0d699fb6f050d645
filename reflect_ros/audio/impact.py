"""Recognises a sudden impact by its loudness envelope, with no model."""

import numpy as np
from numpy.typing import NDArray

from reflect_ros.audio.bands import HOP

ATTACK, JUMP = 3, 10 ** (12 / 10)
"""An impact's power jumps by 12 dB within three frames."""
BRIEF, SHARE = round(0.4 / HOP), 0.85
"""Nearly all of its energy lies in its loudest 0.4 s, however it bounces."""
CLICK = 4
"""A sound of at most this many frames is too short to show a decay, and needs none."""


def is_impact(envelope: NDArray[np.float64]) -> bool:
    """`envelope` is each frame's power as a multiple of the noise floor."""
    excess = np.maximum(envelope - 1, 0)
    peak = excess.max()
    earlier = np.append(np.ones(ATTACK), np.maximum(envelope, 1))[: len(envelope)]
    sudden = np.any((envelope > JUMP * earlier) & (excess > peak / 10))
    brief = np.sort(excess)[-BRIEF:].sum() > SHARE * excess.sum()
    loud = excess[excess >= peak / 100]
    dies_away = len(loud) <= CLICK or loud.mean() < peak / 2  # A beep holds its level.
    return bool(sudden and brief and dies_away)


def is_steady(envelope: NDArray[np.float64]) -> bool:
    """Whether the later half of a sound holds its level, as water and motors do."""
    later = envelope[len(envelope) // 2 :]
    return bool(later.max() < JUMP * np.median(later))
