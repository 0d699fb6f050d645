"""Converts entities and their links to the values of a scene graph."""

from collections.abc import Sequence

import cv2

from reflect_ros.model.scene import UPSIDE_DOWN, Predicate, Relation, SceneObject
from reflect_ros.perception.geometry import Colors, View, shared_volume
from reflect_ros.perception.relations.layout import Link
from reflect_ros.perception.tracking import Entity, Track

PICTURE_WIDTH = 640
PICTURE_QUALITY = 80
RESTING = (Predicate.INSIDE, Predicate.ON_TOP_OF)


def in_the_way(links: Sequence[Link]) -> list[Entity]:
    """The unnamed objects that support an object of the task, lie in or on one, or hide one."""
    found = []
    for subject, predicate, other in links:
        if predicate in RESTING and subject.named and not other.name:
            found.append(other)
        elif other.named and not subject.name:
            # An occluder whose box overlaps the object's is more likely a piece of that object.
            hides = (
                predicate is Predicate.OCCLUDING
                and not shared_volume(subject.shape, other.shape)[1]
            )
            found += [subject] if hides or predicate in RESTING else []
    return found


def relations_of(links: Sequence[Link], entities: Sequence[Entity]) -> tuple[Relation, ...]:
    listed = set(entities)
    return tuple(
        Relation(subject.name, predicate, other.name, subject.seen and other.seen)
        for subject, predicate, other in links
        if subject in listed and other in listed
    )


def object_of(entity: Entity, view: View, is_upside_down: bool) -> SceneObject:
    low, high = entity.shape.bounds.tolist()
    if isinstance(entity, Track):
        low, high = entity.shape.completed_bounds(view.eye).tolist()
        low[2] -= entity.underside
    return SceneObject(
        name=entity.name,
        states=(UPSIDE_DOWN,) if is_upside_down else entity.states,
        seen=entity.seen,
        center=tuple((near + far) / 2 for near, far in zip(low, high, strict=True)),
        size=tuple(far - near for near, far in zip(low, high, strict=True)),
        outline=entity.shape.rectangle,
        box=tuple(view.box_of(entity.shape.extreme_points).tolist()),
    )


def picture_of(color: Colors) -> bytes:
    scale = min(1.0, PICTURE_WIDTH / color.shape[1])
    small = cv2.resize(color, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    options = [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY]
    return cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), options)[1].tobytes()
