"""Gathers the examples for `reflect teach`, from a folder or from times in a bag."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel, Field, NonNegativeFloat

from reflect_ros.audio.teaching import read_clip
from reflect_ros.bags.reader import Recording
from reflect_ros.model.errors import InputError
from reflect_ros.model.files.yaml_file import read_yaml, validate
from reflect_ros.model.sensors import AudioChunk, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.section import Section
from reflect_ros.perception.geometry import Colors
from reflect_ros.perception.teaching import LabelledBoxes, fixture_crop, object_crop

NEAREST_FRAME = 1.0
"""Seconds by which a frame may miss the time that is asked for."""

PixelBox = tuple[float, float, float, float]


@dataclass
class Examples:
    objects: list[tuple[Colors, LabelledBoxes]] = field(default_factory=list)
    states: list[tuple[str, str, Colors]] = field(default_factory=list)
    sounds: list[tuple[str, AudioChunk]] = field(default_factory=list)


class _Outline(BaseModel):
    label: str
    points: list[tuple[float, float]] = Field(min_length=2)
    shape_type: str | None = None

    @property
    def box(self) -> list[float]:
        corners = np.array(self.points)
        if self.shape_type == "circle":  # Its centre, and a point on its edge.
            corners = corners[0] + np.array([[-1], [1]]) * math.dist(*self.points[:2])
        return [*corners.min(axis=0), *corners.max(axis=0)]


class _LabelMeFile(BaseModel):
    shapes: list[_Outline]


class _ObjectAt(Section):
    name: str
    at: NonNegativeFloat
    box: PixelBox


class _StateAt(Section):
    name: str
    state: str
    at: NonNegativeFloat
    box: PixelBox | None = None


class _SoundAt(Section):
    name: str
    at: NonNegativeFloat
    until: NonNegativeFloat


class _Times(Section):
    objects: list[_ObjectAt] = []
    states: list[_StateAt] = []
    sounds: list[_SoundAt] = []


def from_folder(folder: Path) -> Examples:
    pictures = [file for file in _files(folder, "objects/*") if file.suffix != ".json"]
    crops, clips = _files(folder, "states/*/*/*"), _files(folder, "sounds/*/*")
    if not (pictures or crops or clips):
        raise InputError(
            f"{folder} has no objects/IMAGE, states/OBJECT/STATE/IMAGE or sounds/NAME/CLIP. "
            "A bag needs --times."
        )
    return Examples(
        [_labelled_picture(file) for file in pictures],
        [(file.parts[-3], file.parts[-2], _read_image(file)) for file in crops],
        [(file.parent.name, read_clip(file)) for file in clips],
    )


def from_bag(bag: Path, times_file: Path, settings: Settings) -> Examples:
    times = validate(_Times, read_yaml(times_file), times_file)
    if not (times.objects or times.states or times.sounds):
        raise InputError(f"{times_file} lists no objects, states or sounds")
    frames, heard = _scan(bag, times, settings)
    boxes = defaultdict(list)
    for shown in times.objects:
        boxes[shown.at].append(
            (shown.name, _fractions(shown.box, frames[shown.at].color, times_file))
        )
    return Examples(
        [(frames[at].color, labelled) for at, labelled in boxes.items()],
        [
            (each.name, each.state, _crop(each, frames[each.at], settings, times_file))
            for each in times.states
        ],
        [(sound.name, _joined(heard[sound], sound, bag)) for sound in times.sounds],
    )


def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(file for file in folder.glob(pattern) if file.is_file() and file.name[0] != ".")


def _read_image(file: Path) -> Colors:
    image = cv2.imread(str(file))
    if image is None:
        raise InputError(f"{file} is not an image that can be read")
    return image[..., ::-1].astype(np.uint8, order="C")


def _labelled_picture(file: Path) -> tuple[Colors, LabelledBoxes]:
    color, labels = _read_image(file), file.with_suffix(".json")
    try:
        content = json.loads(labels.read_bytes())
    except ValueError as error:
        raise InputError(f"{labels}: not valid JSON: {error}") from error
    shapes = validate(_LabelMeFile, content, labels).shapes
    return color, [(shape.label, _fractions(shape.box, color, labels)) for shape in shapes]


def _fractions(box: Sequence[float], color: Colors, source: Path) -> list[float]:
    height, width = color.shape[:2]
    left, top, right, bottom = fractions = np.divide(box, (width, height) * 2).clip(0, 1).tolist()
    if (right - left) * width < 2 or (bottom - top) * height < 2:
        corners = ", ".join(f"{side:g}" for side in box)
        raise InputError(
            f"{source}: [{corners}] is not left, top, right, bottom in {width}x{height} pixels"
        )
    return fractions


def _crop(shown: _StateAt, frame: RgbdFrame, settings: Settings, source: Path) -> Colors:
    if shown.box:
        return object_crop(frame.color, _fractions(shown.box, frame.color, source))
    if shown.name not in settings.cell.fixtures:
        raise InputError(f"{source}: {shown.name!r} is not in cell.fixtures, so it needs a box")
    return fixture_crop(frame, settings.cell.fixtures[shown.name])


def _scan(
    bag: Path, times: _Times, settings: Settings
) -> tuple[dict[float, RgbdFrame], dict[_SoundAt, list[AudioChunk]]]:
    """In one pass, the frame nearest each time, and the audio within each sound's span."""
    misses = {each.at: NEAREST_FRAME for each in times.objects} | {
        each.at: NEAREST_FRAME for each in times.states
    }
    frames, heard = {}, defaultdict(list)
    with Recording(bag, settings) as recording:
        for reading in recording.readings():
            time = reading.stamp - recording.start
            if isinstance(reading, RgbdFrame):
                for at in (at for at, miss in misses.items() if abs(time - at) < miss):
                    frames[at], misses[at] = reading, abs(time - at)
            elif isinstance(reading, AudioChunk):
                for sound in set(times.sounds):
                    first, last = (
                        max(0, round((end - time) * reading.rate))
                        for end in (sound.at, sound.until)
                    )
                    if len(samples := reading.samples[first:last]):
                        heard[sound].append(AudioChunk(time, samples, reading.rate))
    if lacking := sorted(set(misses) - set(frames)):
        raise InputError(f"{bag} has no frame within {NEAREST_FRAME:g} s of {lacking[0]:g} s")
    return frames, heard


def _joined(chunks: Sequence[AudioChunk], sound: _SoundAt, bag: Path) -> AudioChunk:
    if not chunks:
        raise InputError(f"{bag} has no audio from {sound.at:g} to {sound.until:g} s")
    return AudioChunk(0.0, np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate)
