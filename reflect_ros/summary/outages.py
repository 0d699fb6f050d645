"""When each sense was at fault, and a summary without what it reported then."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from reflect_ros.model.robot import GRIPPER_EVENTS, Grip
from reflect_ros.model.scene import UNKNOWN_OBJECT, SceneGraph
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.model.summary import Keyframe, Subgoal, Summary, clock
from reflect_ros.summary.captions import caption

MOST_NAMED = 5  # For each sense, since one that flaps must not bury the other limits.


@dataclass
class Outage:
    fault: SenseFault
    """In its latest wording, since the cause may become clearer."""
    until: float = inf

    def has(self, stamp: float) -> bool:
        return self.fault.stamp <= stamp < self.until

    def includes(self, other: "Outage") -> bool:
        is_alike = (self.fault.sense is Sense.GRIPPER) == (other.fault.sense is Sense.GRIPPER)
        is_within = self.fault.stamp <= other.fault.stamp and other.until <= self.until
        return is_alike and is_within and not other.fault.repaired

    def period(self, start: float, end: float) -> str:
        until = "on" if self.until > end else f"to {clock(self.until - start)}"
        return f"from {clock(max(self.fault.stamp - start, 0))} {until}"


class Outages:
    def __init__(self) -> None:
        self._outages: dict[tuple[Sense, int, bool], Outage] = {}
        self._reported: dict[type, set[tuple[Sense, int, bool]]] = {}

    def note(self, source: type, stamp: float, faults: Iterable[SenseFault]) -> None:
        """Takes all the faults that a source knows of at `stamp`. One that it drops has ended."""
        current = {_identity(fault): Outage(fault) for fault in faults}
        ended = self._reported.get(source, set()) - current.keys()
        self._outages |= current
        self._reported[source] = set(current)
        for identity in ended.difference(*self._reported.values()) & self._outages.keys():
            self._outages[identity].until = stamp

    def forget(self, before: float) -> None:
        self._outages = {key: each for key, each in self._outages.items() if each.until > before}

    def between(self, start: float, end: float) -> list[Outage]:
        """Oldest first, less those that a later finding has taken in."""
        found = [e for e in self._outages.values() if e.fault.stamp <= end and e.until > start]
        kept = [
            outage
            for index, outage in enumerate(found)
            if not any(later.includes(outage) for later in found[index + 1 :])
        ]
        return sorted(kept, key=lambda outage: outage.fault.stamp)


def trusted(summary: Summary, outages: Sequence[Outage]) -> Summary:
    if not outages:
        return summary
    start, named = summary.stamp, _named(outages)
    limits = [f"{e.fault.finding(e.period(start, summary.end))} {e.fault.fix}" for e in named]
    if more := len(outages) - len(named):
        limits.append(f"A sense did not count {more} more times in between.")
    return replace(
        summary,
        keyframes=tuple(_keyframes(summary, outages)),
        subgoals=tuple(_subgoal(each, start, outages) for each in summary.subgoals),
        final_scene=_scene(summary.final_scene, summary.end, outages),
        limits=tuple(dict.fromkeys((*limits, *summary.limits))),
        sense_faults=tuple(outage.fault for outage in named if not outage.fault.repaired),
    )


def _named(outages: Sequence[Outage]) -> list[Outage]:
    """Of each sense its first fault, from which it is in doubt, and its latest."""
    kinds = defaultdict(list)
    for outage in outages:
        kinds[outage.fault.sense, outage.fault.repaired].append(outage)
    unnamed = [outage for alike in kinds.values() for outage in alike[1 : 1 - MOST_NAMED]]
    return [outage for outage in outages if outage not in unnamed]


def _identity(fault: SenseFault) -> tuple[Sense, int, bool]:
    return fault.sense, round(fault.stamp * 1000), fault.repaired


def _keyframes(summary: Summary, outages: Sequence[Outage]) -> Iterator[Keyframe]:
    step_ends = {subgoal.end for subgoal in summary.subgoals}
    for frame in summary.keyframes:
        stamp = summary.stamp + frame.time
        scene, events = _scene(frame.scene, stamp, outages), frame.events
        if any(each.fault.sense is Sense.GRIPPER and each.has(stamp) for each in outages):
            events = tuple(event for event in events if event not in GRIPPER_EVENTS)
        if scene is frame.scene and events == frame.events:
            yield frame
        elif scene or events or frame.sounds or frame.time in step_ends:
            text = caption(frame.time, frame.action, scene, frame.sounds, events)
            yield replace(frame, scene=scene, events=events, caption=text)


def _subgoal(subgoal: Subgoal, start: float, outages: Sequence[Outage]) -> Subgoal:
    scene = _scene(subgoal.scene, start + subgoal.end, outages)
    return replace(subgoal, scene=scene, caption=caption(subgoal.end, subgoal.action, scene))


def _scene(scene: SceneGraph | None, stamp: float, outages: Sequence[Outage]) -> SceneGraph | None:
    """A scene that was made before a fault was noticed has to be set right afterwards."""
    for outage in outages:
        if scene is None or not (outage.has(stamp) or outage.has(scene.stamp)):
            continue
        fault = outage.fault
        was_known = _identity(fault) in map(_identity, scene.sense_faults)
        if fault.blinds or (fault.repaired and not was_known):
            return None
        # Tracking relied on the faulty signal, so an unnamed or missing load is not believed.
        is_misled = scene.grip is Grip.EMPTY or UNKNOWN_OBJECT in scene.held
        if not fault.repaired and (is_misled or not was_known):
            scene = replace(scene, grip=Grip.UNKNOWN, held="")
    return scene
