"""Keeps one name for an object that captions first call "part" and later "machined part"."""

import re
from dataclasses import replace

from reflect_ros.model.scene import CAPTION_FRAME, SceneGraph
from reflect_ros.model.summary import Summary


def with_one_name_each(summary: Summary) -> Summary:
    """Turns the participle into a state, if the plain name is not used once the longer appears."""
    scenes = [f.scene for f in summary.keyframes if f.scene and f.scene.frame == CAPTION_FRAME]
    times = [(thing.name, index) for index, scene in enumerate(scenes) for thing in scene.objects]
    first, last = dict(reversed(times)), dict(times)
    renamed = {
        name: (found[2], found[1])
        for name in first
        if (found := re.fullmatch(r"(\w{3,}ed) (.+)", name))
        and last.get(found[2], first[name]) < first[name]
    }
    if not renamed:
        return summary
    return replace(
        summary,
        keyframes=tuple(replace(f, scene=_renamed(f.scene, renamed)) for f in summary.keyframes),
        subgoals=tuple(replace(s, scene=_renamed(s.scene, renamed)) for s in summary.subgoals),
        final_scene=_renamed(summary.final_scene, renamed),
    )


def _renamed(scene: SceneGraph | None, renamed: dict[str, tuple[str, str]]) -> SceneGraph | None:
    def called(name: str) -> str:
        return renamed.get(name, (name,))[0]

    if scene is None:
        return None
    objects = (
        replace(o, name=called(o.name), states=(*o.states, *renamed.get(o.name, ())[1:]))
        for o in scene.objects
    )
    relations = (
        replace(r, subject=called(r.subject), object=called(r.object)) for r in scene.relations
    )
    return replace(
        scene, objects=tuple(objects), relations=tuple(relations), held=called(scene.held)
    )
