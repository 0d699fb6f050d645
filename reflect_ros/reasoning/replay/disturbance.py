"""Downgrades observed beliefs to presumed ones when the robot may have changed them unobserved.

This applies only to sensor data. A caption may omit things that were observed.
"""

from reflect_ros.reasoning.domain import CLOSED, GRIPPER, INSIDE, PLACE, BeliefState, Fact
from reflect_ros.reasoning.replay.grounded_task import GroundedStep, GroundedTask
from reflect_ros.reasoning.replay.visibility import is_blind


def invalidate_all(world: BeliefState) -> None:
    """For work that no camera saw. States that are never visible, such as heat, are kept."""
    unseeable = {*map(world.library.group, world.library.unseeable)}
    world.mark_presumed(slot for slot in world.beliefs if slot[1] not in unseeable)


def invalidate_after_skill(
    world: BeliefState, before: BeliefState, step: GroundedStep, grounded: GroundedTask
) -> None:
    """For a skill whose effects were not observed. Call it before observing the step's end."""
    scene, effects = step.subgoal.scene, step.effects
    is_done = all(map(world.shows, effects)) and not all(map(before.shows, effects))
    is_sensed = not is_blind(scene) or grounded.visibility.gripper_reports(step.subgoal.end)
    if not effects or (is_done and is_sensed):
        return
    if scene is None or is_blind(scene):
        invalidate_all(world)
        return
    visible = grounded.observer.parse(scene).visible
    world.mark_presumed(world.slot(fact) for fact in effects if fact.subject not in visible)


def invalidate_after_policy(world: BeliefState, step: GroundedStep, grounded: GroundedTask) -> None:
    """For a policy or an ungrounded step, which may have moved any object that it names."""
    scene, visibility = step.subgoal.scene, grounded.visibility
    if scene is None or is_blind(scene):
        invalidate_all(world)
        return
    visible, handled = (
        grounded.observer.parse(scene).visible,
        visibility.last_handling(step.subgoal),
    )

    def is_accounted_for(name: str) -> bool:
        seen = visibility.last_seen(name, step.subgoal.end)
        if name == world.held or (seen is not None and seen >= handled):
            return True
        containers = (
            place.object for place in world.at((name, PLACE)) if place.predicate == INSIDE
        )
        return any(other in visible or world.shows(Fact(other, CLOSED)) for other in containers)

    named = {slot[0] for slot in world.beliefs if slot != GRIPPER}
    lost = {name for name in named & {*(step.mentions or named)} if not is_accounted_for(name)}
    world.mark_presumed(slot for slot in world.beliefs if slot[0] in lost)
