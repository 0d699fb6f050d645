import struct
from array import array
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ros_messages import compressed, image
from sensor_msgs.msg import CompressedImage, Image

from reflect_ros.messages.images import read_color, read_depth
from reflect_ros.model.errors import DamagedDataError, InputError

MILLIMETRES = np.array([[800, 0, 0], [0, 1250, 800]], np.uint16)
METRES = np.array([[0.8, np.nan, np.inf], [-np.inf, 1.25, 0.8]], np.float32)
RGB = np.arange(18, dtype=np.uint8).reshape(2, 3, 3) * 10
GARBAGE = struct.pack("=iff", 0, 1e30, -7.0)


def quantised(metres, quality=100.0, farthest=10.0):
    scale = quality * (quality + 1)
    offset = 1 - scale / farthest
    valid = np.isfinite(metres)
    pixels = np.where(valid, scale / np.where(valid, metres, 1) + offset, 0).round().astype("u2")
    return compressed(
        pixels, "32FC1; compressedDepth", prefix=struct.pack("=iff", 0, scale, offset)
    )


@pytest.mark.parametrize(
    "message",
    [
        image(MILLIMETRES, "16UC1"),
        image(MILLIMETRES, "mono16"),
        image(MILLIMETRES.astype(">u2"), "16UC1"),
        image(MILLIMETRES, "16UC1", padding=2),
        image(METRES, "32FC1"),
        compressed(MILLIMETRES, "16UC1; compressedDepth", prefix=GARBAGE),
        compressed(MILLIMETRES, "16UC1; compressedDepth png", prefix=GARBAGE),
        compressed(MILLIMETRES, "16UC1; png compressed "),
        quantised(METRES),
    ],
)
def test_every_form_of_depth_gives_metres(message):
    depth = read_depth(message)
    assert depth.dtype == np.float32
    np.testing.assert_allclose(depth, [[0.8, 0, 0], [0, 1.25, 0.8]], atol=2e-4)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (compressed(RGB[..., 0], "16UC1; jpeg compressed ", ".jpg"), "JPEG destroys depth"),
        (compressed(MILLIMETRES, "16UC1; compressedDepth rvl"), "RVL"),
        (image(RGB[..., 0].copy(), "mono8"), "16UC1 or 32FC1"),
    ],
)
def test_ruined_depth_is_refused_with_advice(message, reason):
    with pytest.raises(InputError, match=f"{reason}.*compressedDepth"):
        read_depth(message)


@pytest.mark.parametrize(
    "message",
    [
        image(RGB, "rgb8"),
        image(RGB, "rgb8", padding=3),
        image(RGB[..., ::-1].copy(), "bgr8"),
        image(np.dstack([RGB[..., ::-1], RGB[..., 0]]), "bgra8"),
        compressed(RGB[..., ::-1], "rgb8; png compressed bgr8"),
        compressed(RGB, "rgb8; png compressed rgb8"),
    ],
)
def test_every_form_of_colour_gives_rgb(message):
    np.testing.assert_array_equal(read_color(message), RGB)


@given(st.data(), st.sampled_from(["16UC1; compressedDepth", "32FC1; compressedDepth png", "png"]))
def test_damaged_depth_is_an_error_or_finite_depth(data, form):
    whole = bytes(quantised(METRES).data)
    cut = data.draw(st.integers(0, len(whole)))
    damaged = (
        whole[:cut]
        + data.draw(st.binary(max_size=8))
        + whole[cut + data.draw(st.integers(0, 99)) :]
    )
    try:
        depth = read_depth(CompressedImage(format=form, data=array("B", damaged)))
    except DamagedDataError as error:
        assert "damaged" in str(error)
    else:
        assert np.isfinite(depth).all()
        assert depth.min() >= 0


@given(
    st.integers(0, 4),
    st.integers(0, 4),
    st.sampled_from(["16UC1", "32FC1", "64FC1", "16SC1", "rgb8", "bgra8", "mono8", ""]),
    st.sampled_from([1, 2, 3, 4, 8]),
    st.data(),
)
def test_a_raw_image_that_belies_its_header_is_an_error_or_has_that_size(
    width, height, encoding, pixel_size, data
):
    size = width * height * pixel_size
    content = array("B", data.draw(st.binary(min_size=size, max_size=size + 1)))
    message = Image(
        width=width, height=height, encoding=encoding, step=width * pixel_size, data=content
    )
    color = depth = None
    with suppress(DamagedDataError, InputError):
        color = read_color(message)
    with suppress(DamagedDataError, InputError):
        depth = read_depth(message)
    assert color is None or (color.shape, color.dtype) == ((height, width, 3), np.uint8)
    assert depth is None or (depth.shape, depth.dtype) == ((height, width), np.float32)
    assert depth is None or (np.isfinite(depth).all() and (depth >= 0).all())
