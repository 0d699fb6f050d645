"""Turns remembered things into the values of a scene graph."""

from collections.abc import Sequence

import cv2

from reflect_ros.model.scene import UPSIDE_DOWN, Predicate, Relation, SceneObject
from reflect_ros.perception.geometry.color import Colors
from reflect_ros.perception.geometry.shape import shared_volume
from reflect_ros.perception.geometry.view import View
from reflect_ros.perception.relations.layout import Link
from reflect_ros.perception.tracking.track import Thing, Track

PICTURE_WIDTH = 640
PICTURE_QUALITY = 80
RESTING = (Predicate.INSIDE, Predicate.ON_TOP_OF)


def in_the_way(links: Sequence[Link]) -> list[Thing]:
    """The nameless things that hold up an object of the task, lie in or on one, or hide one."""
    found = []
    for subject, predicate, other in links:
        if predicate in RESTING and subject.named and not other.name:
            found.append(other)
        elif other.named and not subject.name:
            # What overlaps the object that it hides is more likely a piece of it.
            hides = (
                predicate is Predicate.OCCLUDING
                and not shared_volume(subject.shape, other.shape)[1]
            )
            found += [subject] if hides or predicate in RESTING else []
    return found


def relations_of(links: Sequence[Link], things: Sequence[Thing]) -> tuple[Relation, ...]:
    listed = set(things)
    return tuple(
        Relation(subject.name, predicate, other.name, subject.seen and other.seen)
        for subject, predicate, other in links
        if subject in listed and other in listed
    )


def object_of(thing: Thing, view: View, is_overturned: bool) -> SceneObject:
    low, high = thing.shape.bounds.tolist()
    if isinstance(thing, Track):
        low, high = thing.shape.whole(view.eye).tolist()
        low[2] -= thing.underside
    return SceneObject(
        name=thing.name,
        states=(UPSIDE_DOWN,) if is_overturned else thing.states,
        seen=thing.seen,
        center=tuple((near + far) / 2 for near, far in zip(low, high, strict=True)),
        size=tuple(far - near for near, far in zip(low, high, strict=True)),
        outline=thing.shape.rectangle,
        box=tuple(view.box_of(thing.shape.sample).tolist()),
    )


def picture_of(color: Colors) -> bytes:
    scale = min(1.0, PICTURE_WIDTH / color.shape[1])
    small = cv2.resize(color, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    options = [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY]
    return cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), options)[1].tobytes()
