"""Finds objects in the volume that a drawer sweeps, which no scene graph relation reports."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reflect_ros.model.scene import Predicate, Relation, SceneGraph
from reflect_ros.model.settings.cell import CellSettings, Fixture
from reflect_ros.model.summary import Summary


def with_obstructions(summary: Summary, cell: CellSettings) -> Summary:
    """Replaces each sliding fixture's "occluding" relations by the objects in its path."""
    sliding = {name: fixture for name, fixture in cell.fixtures.items() if any(fixture.travel)}
    if not sliding:
        return summary

    def marked(scene: SceneGraph | None) -> SceneGraph | None:
        if scene is None or scene.frame != "base":
            return scene
        kept = (
            relation
            for relation in scene.relations
            if not (relation.predicate is Predicate.OCCLUDING and relation.object in sliding)
        )
        found = (r for name in sliding for r in _in_the_way(scene, name, cell))
        return replace(scene, relations=(*kept, *found))

    return replace(
        summary,
        keyframes=tuple(replace(frame, scene=marked(frame.scene)) for frame in summary.keyframes),
        subgoals=tuple(replace(step, scene=marked(step.scene)) for step in summary.subgoals),
        final_scene=marked(summary.final_scene),
    )


def _in_the_way(scene: SceneGraph, name: str, cell: CellSettings) -> Iterator[Relation]:
    drawer = scene.find(name)
    if drawer is None or "open" in drawer.states:
        return
    riding = {
        relation.subject
        for relation in scene.relations
        if relation.object == name and relation.predicate in (Predicate.INSIDE, Predicate.ON_TOP_OF)
    }
    center, size = _sweep(cell.fixtures[name])
    for thing in scene.objects:
        is_loose = thing.name not in (*cell.fixtures, *cell.surfaces, *riding, scene.held)
        if is_loose and thing.center and all(abs(center - thing.center) < (size + thing.size) / 2):
            yield Relation(thing.name, Predicate.OCCLUDING, name, thing.seen)


def _sweep(fixture: Fixture) -> tuple[np.ndarray, np.ndarray]:
    travel = np.array(fixture.travel)
    return fixture.center + travel / 2, fixture.size + abs(travel)
