"""Checks an object's pixels against the colour in its description, which the detector neglects."""

import re

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.perception.geometry import Colors

HUES = {
    "red": (320, 385),
    "pink": (285, 385),
    "orange": (5, 55),
    "brown": (350, 415),
    "yellow": (30, 80),
    "green": (55, 190),
    "blue": (170, 270),
    "purple": (240, 340),
}
"""Hue ranges in degrees. They overlap, since colour names and lighting both vary."""
NEUTRALS = {"white": (0.3, np.inf), "gray": (0, np.inf), "grey": (0, np.inf), "black": (0, 0.6)}
"""Brightness ranges, relative to the image's brightest surfaces. White may lie in shadow."""
TINTED, VIVID = 0.12, 0.45
"""Saturation: a pixel may count as coloured above the first, and as neutral below the second."""
DARK = 40
"""Of 255. A darker pixel's hue is noise."""
MIN_SHARE = 0.1
"""The share of pixels that must match. A label, a highlight or fingers may cover the rest."""


def color_words(description: str) -> list[str]:
    """The colour words before the noun: none in "an orange" or in "mug with a red rim"."""
    words = re.findall(r"[a-z]+", re.split(r" (?:with|on|in|from|for|of) ", description.lower())[0])
    return [word for word in words[:-1] if word in HUES or word in NEUTRALS]


def contradicts_colors(words: list[str], pixels: Colors, picture: Colors) -> bool:
    """Whether the pixels have none of these colours, with or without white balance."""
    sample = picture[::8, ::8].reshape(-1, 3)
    # A monochrome image cannot contradict a colour.
    if not words or (np.ptp(sample, axis=1) < TINTED * DARK).all():
        return False
    white = np.maximum(np.quantile(sample, 0.95, axis=0), 1)
    balanced = (pixels / white.max(), pixels / white)
    return not any(
        _fits(w, rgb, white.max()).mean() >= MIN_SHARE for w in words for rgb in balanced
    )


def _fits(word: str, rgb: NDArray[np.floating], white: float) -> NDArray[np.bool_]:
    hue, saturation, value = cv2.cvtColor(rgb[None].astype(np.float32), cv2.COLOR_RGB2HSV)[0].T
    is_dark = value * white < DARK
    if word in NEUTRALS:
        low, high = NEUTRALS[word]
        return (low <= value) & (value <= high) & (is_dark | (saturation < VIVID))
    low, high = HUES[word]
    return ((hue - low) % 360 <= high - low) & (saturation > TINTED) | (white < 2 * DARK)
