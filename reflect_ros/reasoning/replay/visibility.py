"""What the senses had in view, and when. A live graph also lists what it only remembers."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from math import inf

from reflect_ros.model.robot import GRIPPER_EVENTS
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.scene import CAPTION_FRAME, Predicate, Relation, SceneGraph
from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.summary import Keyframe, Subgoal, Summary
from reflect_ros.reasoning.domain.names import plain


def is_blind(scene: SceneGraph | None) -> bool:
    return scene is None or not any(thing.seen for thing in scene.objects)


def is_blind_handling(frame: Keyframe) -> bool:
    """The robot handled or hit something, and no camera saw what."""
    return is_blind(frame.scene) and not {*GRIPPER_EVENTS, Event.CONTACT}.isdisjoint(frame.events)


def without_guesses(summary: Summary, drawers: Collection[str]) -> Summary:
    """Keeps, of what is hidden, only what was seen to be so and has not been handled since.

    A load that was let go between the walls of a taught drawer is inside it, seen or not.
    """
    memory = _Memory(drawers)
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


class _Memory:
    """What the last scene said. A held object has no place, so to be picked up erases it."""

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
    def __init__(self, summary: Summary, is_told: bool) -> None:
        self.is_told = is_told
        self._sightings: dict[str, list[tuple[float, SceneGraph]]] = defaultdict(list)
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
                    self._sightings[plain(thing.name)].append((time, scene))
        self._grips = [f.time for f in summary.keyframes if {*GRIPPER_EVENTS} & {*f.events}]
        faults = (fault for fault in summary.sense_faults if fault.sense is Sense.GRIPPER)
        self._gripper_fails = min((fault.stamp - summary.stamp for fault in faults), default=inf)

    def last_seen(self, name: str, until: float = inf) -> float | None:
        times = (time for time, _ in reversed(self._sightings.get(name, ())))
        return next((time for time in times if time <= until), None)

    def hidden_since(self, name: str) -> float:
        """The first moment on record of those that do not show it, up to the end."""
        seen = self.last_seen(name)
        return next((time for time in self._times if seen is None or time > seen), self._times[-1])

    def tells_apart(self, name: str, other: str, since: float) -> bool:
        """Whether two names are two objects: from then on, the first is seen beside the second.

        A caption leaves things out, so there it is enough that the first is seen at all.
        """
        sightings = self._sightings.get(name, ())
        if self.is_told:
            return bool(sightings)
        return any(
            time >= since and plain(scene.held) != name and other in _listed(scene)
            for time, scene in reversed(sightings)
        )

    def gripper_reports(self, time: float) -> bool:
        """Whether the gripper's silence at that time means that it did nothing."""
        return self.is_told or (bool(self._grips) and time < self._gripper_fails)

    def last_handling(self, step: Subgoal) -> float:
        """The latest that a step can have moved anything, as far as the gripper tells."""
        strokes = [time for time in self._grips if step.start <= time <= step.end]
        return strokes[-1] if strokes and self.gripper_reports(step.end) else step.end


def _listed(scene: SceneGraph) -> set[str]:
    return {plain(scene.held), *(plain(thing.name) for thing in scene.objects)}
