"""The relations among the tracked objects, recomputed only when a shape or a name has changed."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from reflect_ros.model.scene import Predicate
from reflect_ros.perception.geometry import Shape, Surface, View, signed_distance
from reflect_ros.perception.relations.predicates import (
    CONTACT,
    SLACK,
    find_supports,
    fits_into,
    on_surface,
    spatial_relations,
)
from reflect_ros.perception.tracking import Entity, Memory, Track

Link = tuple[Entity, Predicate, Entity]


class Table(Entity):
    """The supporting surface, as an object of the graph."""

    def __init__(self, surface: Surface) -> None:
        super().__init__("table", "", Shape(surface.points))
        self.surface = surface
        self.seen = True


class Layout:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._inputs: Sequence[object] = []
        self._links: list[Link] = []
        self._pairs: dict[tuple[Shape, Shape], list[tuple[Predicate, bool]]] = {}

    def update(
        self, tracks: Sequence[Track], fixtures: Sequence[Entity], table: Table | None, view: View
    ) -> list[Link]:
        """Finds and stores what each track rests on. Returns all relations, of unnamed ones too."""
        inputs = [table, *((entity.shape, entity.name) for entity in (*tracks, *fixtures))]
        if inputs != self._inputs:
            self._inputs = inputs
            for track in tracks:
                if not track.state.stowed:
                    supports = _supports_of(track, [*tracks, *fixtures], table, view)
                    levels = [_level_in(base, how, track.shape) for how, base in supports]
                    underside = max(0.0, track.shape.low - max(levels, default=np.inf))
                    self._memory.set_supports(track, supports, underside)
            resting = [(track, *support) for track in tracks for support in track.supports]
            self._links = resting + self._spatial_links(tracks, fixtures, view)
        return self._links

    def _spatial_links(
        self, tracks: Sequence[Track], fixtures: Sequence[Entity], view: View
    ) -> list[Link]:
        """The relations other than support, between objects in the same container or in none."""
        known, self._pairs = self._pairs, {}
        links: list[Link] = []
        for first, second in combinations([*tracks, *fixtures], 2):
            if not isinstance(first, Track) or not (first.name or second.name):
                continue
            if (
                first.container is not second.container
                or first.is_support_of(second)
                or second.is_support_of(first)
            ):
                continue
            key = first.shape, second.shape
            self._pairs[key] = known[key] if key in known else spatial_relations(*key, view)
            links += [
                (second, predicate, first) if reverse else (first, predicate, second)
                for predicate, reverse in self._pairs[key]
                # A fixture's box includes empty space, so it takes no part in occlusion.
                if predicate is not Predicate.OCCLUDING or isinstance(second, Track)
            ]
        return links


def _supports_of(
    track: Track, entities: Sequence[Entity], table: Table | None, view: View
) -> list[tuple[Predicate, Entity]]:
    low, high = track.shape.bounds[:, :2] + [[-SLACK], [SLACK]]
    others = {
        entity: entity.shape
        for entity in entities
        if entity is not track
        and (entity.shape.bounds[0, :2] < high).all()
        and (entity.shape.bounds[1, :2] > low).all()
    }
    surface = table.surface if table else None
    # Try named or hollow supports first: an unnamed piece under an object that is nearly on the
    # surface is usually that object's lower half.
    likely = {
        entity: shape
        for entity, shape in others.items()
        if entity.name or shape.opening is not None
    }
    if found := find_supports(track.shape, likely, surface, view):
        return found
    if table and on_surface(track.shape, table.surface):
        return [(Predicate.ON_TOP_OF, table)]
    return find_supports(track.shape, others, surface, view)


def _level_in(base: Entity, predicate: Predicate, shape: Shape) -> float:
    """The height at which a base supports a shape."""
    if isinstance(base, Table):
        return base.surface.level_under(shape.center)
    return base.shape.low if predicate is Predicate.INSIDE else base.shape.top


def drop_height(shape: Shape, entities: Sequence[Entity], table: Table | None) -> float:
    """How far a released object falls, assuming that it falls straight down."""
    under = [
        entity for entity in entities if signed_distance(entity.shape.footprint, shape.center) > 0
    ]
    levels = [
        entity.shape.low if fits_into(shape, entity.shape) else entity.shape.top for entity in under
    ]
    levels = [level for level in levels if level < shape.center[2]]
    if not levels and table:
        levels = [table.surface.level_under(shape.center)]
    gap = shape.low - np.max(levels) if levels else 0.0
    return float(gap) if gap > CONTACT else 0.0
