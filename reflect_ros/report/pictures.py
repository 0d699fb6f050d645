"""The keyframes' pictures, made to fit in a mail."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from PIL import Image

from reflect_ros.model.summary import Keyframe

# Bytes of JPEG. Base64 in the page, and again in a mail, makes it 1.8 times as much.
BUDGET = 3_000_000
THUMBNAIL, THUMBNAIL_QUALITY = (320, 320), 60
MOST_KEPT_WHOLE = 12


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    aspect: float


def fitting_pictures(frames: Sequence[Keyframe], important: Sequence[int]) -> dict[int, Picture]:
    """By keyframe. Over the budget, the unimportant are shrunk, and then thinned out evenly."""
    pictures = {}
    for index, frame in enumerate(frames):
        if frame.scene and frame.scene.picture:
            with suppress(OSError):  # Skip a damaged picture, and still write the report.
                image = Image.open(BytesIO(frame.scene.picture), formats=["JPEG"])
                image.load()
                pictures[index] = Picture(frame.scene.picture, image.width / image.height)
    if _size(pictures) <= BUDGET:
        return pictures
    whole = {i: pictures.pop(i) for i in important[:MOST_KEPT_WHOLE] if i in pictures}
    small = {index: _shrunk(picture) for index, picture in pictures.items()}
    stride = 1 + _size(small) // max(BUDGET - _size(whole), 1)
    return whole | dict(list(small.items())[::stride])


def _size(pictures: dict[int, Picture]) -> int:
    return sum(len(picture.jpeg) for picture in pictures.values())


def _shrunk(picture: Picture) -> Picture:
    image, jpeg = Image.open(BytesIO(picture.jpeg)), BytesIO()
    image.thumbnail(THUMBNAIL, reducing_gap=1.0)
    image.save(jpeg, "JPEG", quality=THUMBNAIL_QUALITY)
    return Picture(jpeg.getvalue(), picture.aspect)
