"""What the senses have reported since the clock last jumped back, as moments and caveats."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from reflect_ros.model.robot import RobotReport
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sound import SoundReport
from reflect_ros.model.summary import Summary, Touch, clock
from reflect_ros.summary.history import LOOK_BACK, STAMP_SLACK, Coverage, RecentScenes, TouchCurve
from reflect_ros.summary.moments import Moment, moment_of
from reflect_ros.summary.outages import Outages, trusted

SenseReport = SceneGraph | SoundReport | RobotReport

# A shorter sound gets one keyframe, not one for each of its ends.
LONG_SOUND = 2.0
CAMERA, MICROPHONE, ARM, GRIPPER = "camera", "microphone", "arm position", "gripper"
FORCE = "force sensor"
SENSES = (CAMERA, MICROPHONE, ARM, GRIPPER, FORCE)


class Observations:
    def __init__(self, stale_after: float) -> None:
        self.moments: list[Moment] = []
        self.touch = TouchCurve()
        self._stale_after = stale_after
        self._scenes = RecentScenes(stale_after)
        self._senses = {name: Coverage(stale_after) for name in SENSES}
        self._outages = Outages()
        self._arrived: dict[str, float] = {}
        self._facts: frozenset[object] | None = None
        self._ongoing: tuple[float, str] | None = None
        self._sound_limits: tuple[str, ...] = ()
        self._unplaced: list[tuple[float, Moment]] = []
        self._before_restart: Summary | None = None
        self._restored_until = -inf

    @property
    def seen_until(self) -> float:
        return max(self._senses[CAMERA].latest, self._restored_until)

    @property
    def latest(self) -> float:
        return max(self._restored_until, *(sense.latest for sense in self._senses.values()))

    def restore(self, summary: Summary) -> None:
        self._before_restart, self._restored_until = summary, summary.end
        self.moments = [moment_of(frame, summary.stamp) for frame in summary.keyframes]
        for point in summary.touch:
            self.touch.add(replace(point, time=summary.stamp + point.time))

    def add(self, report: SenseReport, now: float) -> None:
        match report:
            case SceneGraph():
                moments = self._see(report, now)
            case SoundReport():
                moments = self._hear(report, now)
            case RobotReport():
                moments = self._feel(report, now)
        self._unplaced += [(now, moment) for moment in moments]

    def place(self, now: float, until: float) -> list[Moment]:
        """Gives waiting moments their scenes, once sight has caught up with them."""
        placed, waiting = [], []
        for arrival, moment in self._unplaced:
            if moment.scene or moment.stamp <= until or now - arrival > self._stale_after:
                placed.append(replace(moment, scene=moment.scene or self._scenes.at(moment.stamp)))
            else:
                waiting.append((arrival, moment))
        self._unplaced = waiting
        self.moments += placed
        return placed

    def prune(self, is_needed: Callable[[float], bool]) -> None:
        """The last minute stays in any case, since its task's marks may come late."""
        since = self.latest - LOOK_BACK
        self.moments = [one for one in self.moments if one.stamp > since or is_needed(one.stamp)]
        self._outages.forget(min([since, *(one.stamp for one in self.moments)]))

    def has_caught_up(self, stamp: float, now: float) -> bool:
        """Whether sight has inspected that instant, and each other live sense has passed it."""
        return self._scenes.inspection(stamp) is not None and all(
            self._senses[sense].latest >= stamp - STAMP_SLACK
            for sense, arrival in self._arrived.items()
            if sense != CAMERA and now - arrival < self._stale_after
        )

    def scene(self, stamp: float) -> SceneGraph | None:
        """The inspection at that instant, or else the latest scene; None without a camera."""
        if not self._scenes.has_scene(stamp):
            return None
        return self._scenes.inspection(stamp) or self._scenes.at(stamp)

    def limits(self, start: float, end: float, has_sounds: bool) -> list[str]:
        limits, since = [], start
        if (before := self._before_restart) and before.stamp == start:
            firsts = (coverage.spans[0][0] for coverage in self._senses.values() if coverage.spans)
            since = min(max(min(firsts, default=inf), before.end), end)
            down = f"from {clock(before.duration)} to {clock(since - start)}"
            limits = [*before.limits, f"The summarizer was not running {down}."]
        for sense, coverage in self._senses.items():
            if coverage.spans or sense != FORCE:  # No verdict needs a force sensor.
                limits += coverage.limits(sense, since, end, start)
        return [*limits, *(self._sound_limits if has_sounds else ())]

    def trusted(self, summary: Summary) -> Summary:
        """Without what any sense reported while it was at fault, and with limits that say so."""
        summary = trusted(summary, self._outages.between(summary.stamp, summary.end))
        scenes = (summary.final_scene, *(frame.scene for frame in summary.keyframes[::-1]))
        last = next(filter(None, scenes), None)
        if last and last.unchecked and not any(fault.blinds for fault in summary.sense_faults):
            return replace(summary, limits=(*summary.limits, last.unchecked))
        return summary

    def _note(self, sense: str, stamp: float, now: float) -> None:
        self._senses[sense].add(stamp)
        self._arrived[sense] = now

    def _see(self, scene: SceneGraph, now: float) -> list[Moment]:
        if not scene.inspected and scene.stamp <= self._senses[CAMERA].latest:
            return []  # Repeated or overtaken: it would make the scene seem to change back.
        self._scenes.add(scene)
        if not scene.inspected:
            self._note(CAMERA, scene.stamp, now)
            self._outages.note(SceneGraph, scene.stamp, scene.sense_faults)
        elif not self._scenes.has_scene(scene.stamp):
            return []
        # The first scene after a fault makes a keyframe, even if nothing else has changed.
        faults = ((fault.sense, fault.stamp) for fault in scene.sense_faults)
        previous, self._facts = self._facts, scene.facts().union(faults)
        return [Moment(scene.stamp, scene)] if scene.inspected or previous != self._facts else []

    def _hear(self, report: SoundReport, now: float) -> list[Moment]:
        self._note(MICROPHONE, report.stamp, now)
        self._sound_limits = report.limits or self._sound_limits
        moments = [
            Moment(sound.start, sound=sound.label)
            for sound in (*report.sounds, report.ongoing)
            if sound and (sound.start, sound.label) != self._ongoing
        ]
        self._ongoing = (report.ongoing.start, report.ongoing.label) if report.ongoing else None
        ended = [sound.end for sound in report.sounds if sound.end - sound.start > LONG_SOUND]
        return [*moments, *map(Moment, ended)]

    def _feel(self, report: RobotReport, now: float) -> list[Moment]:
        self.touch.add(Touch(report.stamp, report.opening, report.force))
        self._outages.note(RobotReport, report.stamp, report.sense_faults)
        if report.joints:
            self._note(ARM, report.stamp, now)
        if report.opening is not None:
            self._note(GRIPPER, report.stamp, now)
        if report.force is not None:
            self._note(FORCE, report.stamp, now)
        return [Moment(event.stamp, events=(event.kind,)) for event in report.events]
