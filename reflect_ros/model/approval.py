"""When a correction may still be carried out."""

from collections.abc import Collection, Sequence
from math import dist

from reflect_ros.model.diagnosis import ASK_PERSON, SkillCall, StepCheck, Verdict
from reflect_ros.model.scene import ARM_IS_LOST, UPSIDE_DOWN, Predicate, SceneGraph

# Further than this, an object is no longer where the person who approved saw it.
MOVED = 0.05
SUPPORTS = (Predicate.INSIDE, Predicate.ON_TOP_OF)
# The first correction, and one after each of two that failed.
MOST_CORRECTIONS = 3


def sense_failure(scene: SceneGraph) -> str:
    """Which senses have failed, and their fixes. While any has, nothing may move."""
    return " ".join(
        f"The {fault.sense} cannot be trusted. {fault.cause} {fault.fix}"
        for fault in scene.sense_faults
    )


def staleness(scene: SceneGraph | None, now: float, stale_after: float) -> str:
    """Why the latest scene cannot be acted on, if it cannot."""
    if scene is None:
        return "Nothing has been seen."
    if failure := sense_failure(scene):
        return failure
    if abs(age := now - scene.stamp) > stale_after:
        return f"The latest scene is stamped {abs(age):.1f} s from now."
    if ARM_IS_LOST in scene.limits:
        return "Sight has paused, since the arm's position is unknown."
    if scene.objects and not any(thing.seen for thing in scene.objects):
        return "The camera sees nothing."
    return ""


def change(planned: SceneGraph | None, scene: SceneGraph) -> str:
    """How the scene differs from the one that a plan starts from, if it does.

    Relations such as `near` follow from positions, and come and go at their thresholds.
    """
    if planned is None:
        return "The plan was made without sight."
    if scene.held != planned.held:
        return f"The gripper now holds {scene.held or 'nothing'}."
    names = _names(planned) | _names(scene)
    restated = {name for name in names if _states(planned, name) != _states(scene, name)}
    return _first_change(planned, scene, names, restated)


def side_effect(before: SceneGraph, after: SceneGraph, steps: Sequence[SkillCall]) -> str:
    """What changed during the first of a plan's remaining steps that this step does not explain.

    A step explains what becomes of the objects that it names, and of all that its first carries or
    holds. One that works a switch or a door explains any state. It may also uncover what the plan
    goes on to use. Nothing counts once the plan has no further motion.
    """
    if len(steps) == 1 or steps[1].skill == ASK_PERSON:
        return ""
    named = steps[0].args
    carried = _with_load(named[:1], before) | _with_load(named[:1], after)
    expected = {name for step in steps for name in step.args if not _is_seen(before, name)}
    others = (_names(before) | _names(after)) - {*named, *carried, *expected}
    has_worked = any(_states(before, name) != _states(after, name) for name in named[:1])
    restated = {name for name in others if _conflict(_states(before, name), _states(after, name))}
    return _first_change(before, after, others, () if has_worked else restated)


def objection(check: StepCheck) -> str:
    """Why no step may follow the one that was checked. For `unknown`, a request to a person."""
    if check.verdict is Verdict.UNKNOWN:
        return (
            f'Check that "{check.action}" worked, and put it right if not. {check.reason}'.strip()
        )
    return (check.reason or "The step failed.") if check.verdict is Verdict.FAILURE else ""


def _first_change(
    earlier: SceneGraph, later: SceneGraph, names: Collection[str], restated: Collection[str]
) -> str:
    for name in sorted(names):
        before, after = earlier.find(name), later.find(name)
        if before is None or after is None:
            return f"The {name} has {'appeared' if after else 'gone'}."
        if name in restated:
            return f"The state of the {name} has changed."
        shift = dist(before.center, after.center) if before.center and after.center else 0
        if shift > MOVED or _supports(earlier, name) != _supports(later, name):
            return f"The {name} has moved."
    return ""


def _conflict(before: set[str], after: set[str]) -> bool:
    """A state that only comes into view, or goes out of it, has not changed."""
    return bool(before - after and after - before) or UPSIDE_DOWN in before ^ after


def _with_load(names: Collection[str], scene: SceneGraph) -> set[str]:
    """Those objects, and all that rests in or on them."""
    load = {r.subject for r in scene.relations if r.object in names and r.predicate in SUPPORTS}
    return set(names) if load <= set(names) else _with_load({*names, *load}, scene)


def _names(scene: SceneGraph) -> set[str]:
    return {thing.name for thing in scene.objects}


def _is_seen(scene: SceneGraph, name: str) -> bool:
    return any(thing.name == name and thing.seen for thing in scene.objects)


def _states(scene: SceneGraph, name: str) -> set[str]:
    return {state for thing in scene.objects if thing.name == name for state in thing.states}


def _supports(scene: SceneGraph, name: str) -> set[str]:
    return {str(r) for r in scene.relations if r.subject == name and r.predicate in SUPPORTS}
