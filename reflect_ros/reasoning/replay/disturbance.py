"""What was seen counts only until something may have changed it unseen.

These rules are for a cell's own sensors. A caption's silence is no gap in what was sensed.
"""

from reflect_ros.reasoning.domain.beliefs import GRIPPER, PLACE, World
from reflect_ros.reasoning.domain.facts import CLOSED, INSIDE, Fact
from reflect_ros.reasoning.replay.grounded_task import Episode, Step
from reflect_ros.reasoning.replay.visibility import is_blind


def doubt_all(world: World) -> None:
    """The robot worked with no camera on it. What no camera sees anyway, such as heat, stands."""
    unseeable = {*map(world.library.group, world.library.unseeable)}
    world.unsee(slot for slot in world.beliefs if slot[1] not in unseeable)


def doubt_after_skill(world: World, before: World, step: Step, episode: Episode) -> None:
    """Before a skill's end is taken in. Unless it was seen to do its work, it may have done any."""
    scene, effects = step.subgoal.scene, step.effects
    is_done = all(map(world.shows, effects)) and not all(map(before.shows, effects))
    is_sensed = not is_blind(scene) or episode.visibility.gripper_reports(step.subgoal.end)
    if not effects or (is_done and is_sensed):
        return
    if scene is None or is_blind(scene):
        doubt_all(world)
        return
    visible = episode.observer.view(scene).visible
    world.unsee(world.slot(fact) for fact in effects if fact.subject not in visible)


def doubt_after_policy(world: World, step: Step, episode: Episode) -> None:
    """After a policy or a step that is not understood, which may have moved whatever it names."""
    scene, visibility = step.subgoal.scene, episode.visibility
    if scene is None or is_blind(scene):
        doubt_all(world)
        return
    visible, handled = episode.observer.view(scene).visible, visibility.last_handling(step.subgoal)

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
    world.unsee(slot for slot in world.beliefs if slot[0] in lost)
