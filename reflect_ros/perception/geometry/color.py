"""Colour images, and colour comparisons that tolerate shadows."""

import cv2
import numpy as np
from numpy.typing import NDArray

Colors = NDArray[np.uint8]

HUES, SHADES = 12, 4
BINS = HUES * HUES * SHADES
SHADING = np.array([[3, 1, 0, 0], [1, 2, 1, 0], [0, 1, 2, 1], [0, 0, 1, 3]]) / 4
HUE_TOLERANCE = 0.09
BRIGHTNESS_TOLERANCE = 2.2
"""A ratio, wide enough for a shadow."""
BLACK_LEVEL = 24.0
"""Added to each channel, because the hue of a dark pixel is mostly noise."""


def resized(image: Colors, size: tuple[int, int]) -> Colors:
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def same_color(first: Colors, second: Colors) -> NDArray[np.bool_]:
    """Whether pixels could show the same material, in light or in shadow."""
    one, other = first + np.float32(BLACK_LEVEL), second + np.float32(BLACK_LEVEL)
    ones = np.ones(3, np.float32)
    total, other_total = one @ ones, other @ ones
    hue = np.abs(one / total[..., None] - other / other_total[..., None]) @ ones / 2
    brightness = np.maximum(total / other_total, other_total / total)
    return (hue < HUE_TOLERANCE) & (brightness < BRIGHTNESS_TOLERANCE)


def color_bins(colors: Colors) -> NDArray[np.intp]:
    """Each pixel's bin of hue and shade."""
    lifted = colors + np.float32(BLACK_LEVEL)
    total = lifted @ np.ones(3, np.float32)
    red, green = ((lifted[..., channel] / total * HUES + 0.5).astype(int) for channel in (0, 1))
    shade = np.log2(total / 64).clip(0, SHADES - 1).astype(int)
    return (red * HUES + green) * SHADES + shade


def color_histogram(colors: Colors) -> NDArray[np.floating]:
    """The share of the pixels in each bin, smoothed across neighbouring shades."""
    bins = color_bins(colors).ravel()
    shares = np.bincount(bins, minlength=BINS).reshape(-1, SHADES) / len(bins)
    return (shares @ SHADING).ravel()
