"""The moments worth a keyframe, before they are placed in a task."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from reflect_ros.model.robot import RobotEventKind
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.summary import Keyframe, Subgoal
from reflect_ros.summary.attempt import Attempt, Step
from reflect_ros.summary.captions import caption


@dataclass(frozen=True)
class Moment:
    stamp: float
    scene: SceneGraph | None = None
    sound: str = ""
    """The label of a sound that starts now."""
    events: tuple[RobotEventKind, ...] = ()


def keyframe(moment: Moment, attempt: Attempt) -> Keyframe:
    time, step = _since(attempt, moment.stamp), attempt.step_at(moment.stamp)
    number, action = (step.number, step.action) if step else (0, "")
    sounds = (moment.sound,) if moment.sound else ()
    text = caption(time, action, moment.scene, sounds, moment.events)
    return Keyframe(time, number, action, moment.scene, sounds, moment.events, text)


def keyframes(moments: Iterable[Moment], attempt: Attempt, until: float) -> tuple[Keyframe, ...]:
    """One for each instant of the attempt at which anything happened, in order."""
    duration = _since(attempt, until)
    within = [moment for moment in moments if 0 <= _since(attempt, moment.stamp) <= duration]
    within = [moment for moment in within if not _precedes_targets(moment, attempt)]
    within.sort(key=lambda moment: moment.stamp)
    instants = groupby(within, key=lambda moment: _since(attempt, moment.stamp))
    return tuple(keyframe(_merged(list(same)), attempt) for _, same in instants)


def subgoal(step: Step, attempt: Attempt, scene: SceneGraph | None) -> Subgoal:
    start, end = _since(attempt, step.start), _since(attempt, step.end or step.start)
    text = caption(end, step.action, scene)
    return Subgoal(step.number, step.action, start, end, scene, text, step.error, step.error_code)


def moment_of(frame: Keyframe, start: float) -> Moment:
    return Moment(start + frame.time, frame.scene, "".join(frame.sounds), frame.events)


def _since(attempt: Attempt, stamp: float) -> float:
    return round(stamp - attempt.start, 3) + 0.0  # Adding 0.0 turns -0.0 into 0.0.


def _precedes_targets(moment: Moment, attempt: Attempt) -> bool:
    """A scene from the task's first instant was made before sight knew what to look for."""
    scene = moment.scene
    is_routine = scene and not (scene.inspected or moment.sound or moment.events)
    return bool(is_routine) and _since(attempt, moment.stamp) == 0


def _merged(moments: list[Moment]) -> Moment:
    scenes = [moment.scene for moment in moments if moment.scene]
    return Moment(
        moments[0].stamp,
        max(reversed(scenes), key=lambda scene: scene.inspected, default=None),
        # A long sound may be labelled again at its end, on more evidence.
        next((moment.sound for moment in reversed(moments) if moment.sound), ""),
        tuple(sorted({event for moment in moments for event in moment.events})),
    )
