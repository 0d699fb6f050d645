"""A picture with its objects' boxes: whole, or closed in on the culprits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reflect_ros.messages.display.style import label
from reflect_ros.messages.display.tags import Rectangle, Tag, is_in_view, place_tags
from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.report.pictures import Picture

WHOLE = (0.0, 0.0, 1.0, 1.0)
CLOSE_UP_ASPECT = 4 / 3
# Beyond this a keyframe's picture is a blur, and shows too little of the surroundings.
MOST_ZOOM = 2.0
CLOSE_UP_MARGIN = 1.6
# Fractions of a shot's width. The margin keeps a box's line off its object.
LETTER, CLOSE_UP_LETTER, BOX_MARGIN = 0.016, 0.028, 0.012
TAG_HEIGHT = 2.7
"""In letters' widths."""


@dataclass(frozen=True)
class LabelledBox:
    thing: SceneObject
    label: str
    area: Rectangle
    tag: Tag


@dataclass(frozen=True)
class Shot:
    """Areas are in fractions of the shot, so a close-up's picture reaches beyond 0 and 1."""

    picture: Picture
    picture_area: Rectangle
    aspect: float
    boxes: Sequence[LabelledBox]


def whole_shot(picture: Picture, scene: SceneGraph) -> Shot:
    return _shot(picture, WHOLE, {thing: label(thing, scene) for thing in scene.objects}, LETTER)


def close_up(
    picture: Picture, scene: SceneGraph, names: Collection[str], series: Sequence[SceneGraph]
) -> Shot:
    """Of the named objects, or else of all. Every scene of a series is framed alike."""
    labels = {
        thing: thing.name if thing.seen else f"{thing.name} (hidden)"
        for thing in scene.objects
        if thing.name in names or not names
    }
    return _shot(picture, _window(series, names, picture.aspect), labels, CLOSE_UP_LETTER)


def _shot(
    picture: Picture, window: Rectangle, labels: Mapping[SceneObject, str], letter: float
) -> Shot:
    origin, extent = np.tile(window[:2], 2), np.tile(np.subtract(window[2:], window[:2]), 2)
    aspect = picture.aspect * extent[0] / extent[1]
    margin = BOX_MARGIN * np.array([-1, -aspect, 1, aspect])
    things = [thing for thing in labels if is_in_view(thing.box)]
    texts = [labels[thing] for thing in things]
    areas = [((thing.box - origin) / extent + margin).clip(0, 1).tolist() for thing in things]
    widths = [letter * (len(text) + 1) for text in texts]
    tags = place_tags(areas, widths, TAG_HEIGHT * letter * aspect)
    boxes = list(map(LabelledBox, things, texts, areas, tags))
    return Shot(picture, ((WHOLE - origin) / extent).tolist(), aspect, boxes)


def _window(scenes: Sequence[SceneGraph], names: Collection[str], aspect: float) -> Rectangle:
    """One window that holds the named objects in all of the scenes."""
    things = (thing for scene in scenes for thing in scene.objects if thing.name in names)
    boxes = np.array([thing.box for thing in things if is_in_view(thing.box)])
    if not len(boxes):
        return WHOLE
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    shape = np.array([CLOSE_UP_ASPECT / aspect, 1.0])
    size = (shape * max(1 / MOST_ZOOM, *(CLOSE_UP_MARGIN * (high - low) / shape))).clip(0, 1)
    corner = ((low + high - size) / 2).clip(0, 1 - size)
    return (*corner.tolist(), *(corner + size).tolist())
