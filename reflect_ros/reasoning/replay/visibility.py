"""Separates what the sensors observed, and when, from what a scene graph only remembers."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from math import inf

from reflect_ros.model.robot import GRIPPER_EVENTS
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.scene import CAPTION_FRAME, Predicate, Relation, SceneGraph
from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.summary import Keyframe, Subgoal, Summary
from reflect_ros.reasoning.domain import plain


def is_blind(scene: SceneGraph | None) -> bool:
    """Whether the camera saw no object at all."""
    return scene is None or not any(thing.seen for thing in scene.objects)


def is_blind_handling(frame: Keyframe) -> bool:
    """Whether the robot gripped, released or hit something while the camera saw nothing."""
    return is_blind(frame.scene) and not {*GRIPPER_EVENTS, Event.CONTACT}.isdisjoint(frame.events)


def without_guesses(summary: Summary, drawers: Collection[str]) -> Summary:
    """Removes facts about hidden objects, except those observed earlier and undisturbed since.

    One unobserved fact is kept: that a load released within a taught drawer is inside it.
    """
    memory = _SceneMemory(drawers)
    keyframes, subgoals = list(summary.keyframes), list(summary.subgoals)
    for _, is_subgoal, index in sorted(_moments(summary)):
        if is_subgoal:
            subgoals[index] = replace(subgoals[index], scene=memory.recall(subgoals[index].scene))
            continue
        frame = keyframes[index]
        if is_blind_handling(frame):
            memory.forget()
        if (scene := memory.recall(frame.scene)) is not frame.scene:
            keyframes[index] = replace(frame, scene=scene)
    final = memory.recall(summary.final_scene)
    return replace(summary, keyframes=tuple(keyframes), subgoals=tuple(subgoals), final_scene=final)


def _moments(summary: Summary) -> Iterator[tuple[float, bool, int]]:
    yield from ((frame.time, False, index) for index, frame in enumerate(summary.keyframes))
    yield from ((step.end, True, index) for index, step in enumerate(summary.subgoals))


class _SceneMemory:
    """The previous scene's facts. A held object has no place, so picking it up erases its place."""

    def __init__(self, drawers: Collection[str]) -> None:
        self._drawers = drawers
        self._load = ""
        self._known: set[object] | None = None

    def forget(self) -> None:
        self._known, self._load = set(), ""

    def recall(self, scene: SceneGraph | None) -> SceneGraph | None:
        if scene is None or scene.frame == CAPTION_FRAME:
            return scene
        if (known := self._known) is not None:  # The first scene remembers earlier tasks.
            known |= {(self._load, Predicate.INSIDE, drawer) for drawer in self._drawers}
            visible = {thing.name for thing in scene.objects if thing.seen}
            objects = tuple(
                thing
                if thing.seen or not thing.states or (thing.name, thing.states) in known
                else replace(thing, states=())
                for thing in scene.objects
            )
            relations = tuple(
                relation
                for relation in scene.relations
                if relation.seen or relation.subject in visible or _claim(relation) in known
            )
            if (objects, relations) != (scene.objects, scene.relations):
                scene = replace(scene, objects=objects, relations=relations)
        self._load = scene.held or self._load
        self._known = {*map(_claim, scene.relations), *((o.name, o.states) for o in scene.objects)}
        return scene


def _claim(relation: Relation) -> tuple[str, ...]:
    return relation.subject, relation.predicate, relation.object


class Visibility:
    """When each object was observed, and when the gripper's signal was available."""

    def __init__(self, summary: Summary, from_captions: bool) -> None:
        self.from_captions = from_captions
        self._observations: dict[str, list[tuple[float, SceneGraph]]] = defaultdict(list)
        scenes = (
            *((frame.time, frame.scene) for frame in summary.keyframes),
            *((step.end, step.scene) for step in summary.subgoals),
            (summary.duration, summary.final_scene),
        )
        self.loads = {plain(scene.held) for _, scene in scenes if scene and scene.held}
        self._times = sorted(time for time, _ in scenes)
        for time, scene in sorted(scenes, key=lambda moment: moment[0]):
            for thing in scene.objects if scene else ():
                if scene and thing.seen:
                    self._observations[plain(thing.name)].append((time, scene))
        self._gripper_times = [f.time for f in summary.keyframes if {*GRIPPER_EVENTS} & {*f.events}]
        faults = (fault for fault in summary.sense_faults if fault.sense is Sense.GRIPPER)
        self._gripper_fails = min((fault.stamp - summary.stamp for fault in faults), default=inf)

    def last_seen(self, name: str, until: float = inf) -> float | None:
        times = (time for time, _ in reversed(self._observations.get(name, ())))
        return next((time for time in times if time <= until), None)

    def hidden_since(self, name: str) -> float:
        """The time of the first scene after the object's last observation."""
        seen = self.last_seen(name)
        return next((time for time in self._times if seen is None or time > seen), self._times[-1])

    def are_distinct(self, name: str, other: str, since: float) -> bool:
        """Whether two names are two objects: a scene after `since` shows `name` and lists `other`.

        Captions may omit objects, so for them it is enough that `name` is seen at any time.
        """
        observations = self._observations.get(name, ())
        if self.from_captions:
            return bool(observations)
        return any(
            time >= since and plain(scene.held) != name and other in _listed(scene)
            for time, scene in reversed(observations)
        )

    def gripper_reports(self, time: float) -> bool:
        """Whether the gripper's signal worked at that time, so that no event means no action."""
        return self.from_captions or (bool(self._gripper_times) and time < self._gripper_fails)

    def last_handling(self, step: Subgoal) -> float:
        """The step's last gripper event, or its end if there is none or the signal had failed."""
        times = [time for time in self._gripper_times if step.start <= time <= step.end]
        return times[-1] if times and self.gripper_reports(step.end) else step.end


def _listed(scene: SceneGraph) -> set[str]:
    return {plain(scene.held), *(plain(thing.name) for thing in scene.objects)}
