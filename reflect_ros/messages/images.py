"""Colour and depth images, raw or compressed, as arrays."""

import struct
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reflect_ros.messages.bridge import image_to_array
from reflect_ros.model.errors import DamagedDataError, InputError, decoding

# compressedDepth puts a format number and two quantisation constants before its PNG.
DEPTH_HEADER = struct.Struct("=iff")
LONGEST_SIDE = 8192
GREATEST_READING = 65_535
"""Floats may be millimetres by mistake, which the check against the arm repairs."""
FILE_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP")
RECORD_DEPTH_LOSSLESSLY = "use the raw topic, or /compressedDepth with format png"


def read_color(message: Any) -> NDArray[np.uint8]:
    """RGB, whatever the message's encoding."""
    if not hasattr(message, "format"):
        return _unpack(message, "rgb8")
    image = _decompress(message.data, cv2.IMREAD_COLOR)
    # Old image_transport versions stored RGB bytes as if they were BGR, and said so.
    if not message.format.endswith("compressed rgb8"):
        cv2.cvtColor(image, cv2.COLOR_BGR2RGB, dst=image)
    return image


def read_depth(message: Any) -> NDArray[np.float32]:
    """Metres, with 0 where there is no reading. The encoding gives the unit (REP 118)."""
    depth = _decompress_depth(message) if hasattr(message, "format") else _unpack(message)
    if depth.ndim == 2 and depth.dtype == np.uint16:
        return np.multiply(depth, np.float32(0.001), dtype=np.float32)
    if depth.ndim == 2 and depth.dtype.kind == "f":
        return np.where((depth > 0) & (depth < GREATEST_READING), depth, 0).astype(
            np.float32, copy=False
        )
    raise InputError(f"depth must be 16UC1 or 32FC1, not {depth.dtype}; {RECORD_DEPTH_LOSSLESSLY}")


def _unpack(message: Any, encoding: str | None = None) -> NDArray[Any]:
    _check_size(message.width, message.height)
    return image_to_array(message, encoding)


def _decompress_depth(message: Any) -> NDArray[Any]:
    if "rvl" in message.format:
        raise InputError(f"RVL-compressed depth is not supported; {RECORD_DEPTH_LOSSLESSLY}")
    if "jpeg" in message.format or "jpg" in message.format:
        raise InputError(f"JPEG destroys depth; {RECORD_DEPTH_LOSSLESSLY}")
    if "compressedDepth" not in message.format:
        return _decompress(message.data, cv2.IMREAD_UNCHANGED)
    pixels = _decompress(message.data[DEPTH_HEADER.size :], cv2.IMREAD_UNCHANGED)
    if not message.format.startswith("32FC1"):
        return pixels
    _, scale, offset = DEPTH_HEADER.unpack_from(message.data)
    with np.errstate(all="ignore"):
        return np.where(pixels > 0, scale / (pixels - np.float32(offset)), 0)


def _check_size(width: int, height: int) -> None:
    if min(width, height) <= 0:
        raise DamagedDataError("the image is empty")
    if max(width, height) > LONGEST_SIDE:
        raise InputError(f"a {width}x{height} image is larger than {LONGEST_SIDE} pixels a side")


def _decompress(data: Any, flags: int) -> NDArray[Any]:
    with decoding("the compressed image", "PIL", cv2.error):
        try:  # The header alone gives the size, before any memory is spent.
            _check_size(*Image.open(BytesIO(data), formats=FILE_FORMATS).size)
        except Image.DecompressionBombError:
            raise InputError(f"the image is larger than {LONGEST_SIDE} pixels a side") from None
        image = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if image is None:
        raise DamagedDataError("the compressed image is damaged")
    return image
