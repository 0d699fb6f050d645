import numpy as np
import pytest

from reflect_ros.perception.detection.closeup import (
    enlarged,
    into_window,
    needs_closeup,
    out_of_window,
    windows_on,
)
from reflect_ros.perception.detection.detections import Detection


def found(kind, score, *box):
    return Detection(kind, score, np.array(box))


@pytest.mark.parametrize("window", [(0.25, 0.5, 0.75, 1.0), (0.75, 0.5, 0.25, 1.0)])
def test_a_box_follows_its_object_into_a_window_mirrored_or_not(window):
    color, window = np.zeros((100, 200, 3), np.uint8), np.array(window)
    color[60:70, 60:90] = 255
    rows, columns = np.nonzero(enlarged(color, window)[..., 0] > 127)
    shown = np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / (200, 100, 200, 100)
    assert into_window(window, (0.3, 0.6, 0.45, 0.7)) == pytest.approx(shown, abs=0.025)


def test_a_box_comes_back_out_of_a_window():
    window, box = np.array([0.25, 0.5, 0.75, 1.0]), (0.3, 0.6, 0.45, 0.7)
    assert out_of_window(window, into_window(window, box)) == pytest.approx(box)


def test_only_what_is_uncertain_or_stacked_needs_a_closeup():
    tray, cup = found("tray", 0.99, 0.1, 0.1, 0.3, 0.3), found("cup", 0.99, 0.15, 0.1, 0.2, 0.2)
    nut, bolt = found("nut", 0.6, 0.5, 0.5, 0.55, 0.55), found("bolt", 0.99, 0.8, 0.8, 0.9, 0.9)
    everything = [tray, cup, nut, bolt]
    assert [each for each in everything if needs_closeup(each, everything)] == [tray, cup, nut]


def test_neighbours_share_a_window_and_a_large_object_needs_none():
    pair = [found("nut", 0.6, 0.1, 0.1, 0.15, 0.15), found("bolt", 0.7, 0.2, 0.2, 0.25, 0.25)]
    windows = windows_on([*pair, found("crate", 0.5, 0.5, 0.5, 0.9, 0.9)])
    assert [window.tolist() for window in windows] == [[0, 0, 0.5, 0.5]]
