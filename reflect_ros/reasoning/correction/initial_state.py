"""Where a correction starts from, and what it has to work with."""

from collections import Counter

from reflect_ros.model.diagnosis import Cause, Failure
from reflect_ros.model.settings.cell import CellSettings
from reflect_ros.reasoning.domain.beliefs import World
from reflect_ros.reasoning.domain.facts import CLOSED, Fact
from reflect_ros.reasoning.domain.names import plain
from reflect_ros.reasoning.replay.grounded_task import Episode
from reflect_ros.reasoning.replay.timeline import Break, Timeline

IN_VIEW = "in view"
DEFAULT_SURFACE = "table"
# The paper's robot has these, and our arm does not.
_OTHER_ROBOTS_SKILLS = ("pour", "slice")


def usable_skills(episode: Episode, cell: CellSettings) -> list[str]:
    """Captions may tell of another robot. Unless a cell is declared, it has the skills it used."""
    skills = list(cell.skills)
    if episode.is_told and "skills" not in cell.model_fields_set:
        used = {operator.call.skill for operator in episode.operators}
        skills += (skill for skill in _OTHER_ROBOTS_SKILLS if skill in used)
    return skills


def spare_surface(timeline: Timeline) -> str:
    """Where things are set aside: the surface that holds the most."""
    world = timeline.world
    loads = Counter(fact.object for slot in world.beliefs for fact in world.at(slot))
    surfaces = timeline.domain.names.members("surface")
    return max(surfaces, key=loads.__getitem__, default=DEFAULT_SURFACE)


def starting_world(timeline: Timeline, surface: str) -> World:
    """The final state, with unseen doors taken as shut, and what can be reached marked so."""
    episode, names, world = timeline.episode, timeline.domain.names, timeline.world.copy()
    for door in names.members("door"):
        if world.truth(Fact(door, CLOSED)) is None:
            world.assume(Fact(door, CLOSED))

    # A live scene lists every object that it sees or remembers. No skill can reach another.
    scene = None if episode.is_told else episode.summary.final_scene
    present = [plain(thing.name) for thing in scene.objects] if scene else names.objects
    reachable = {*present, *names.members("fixed"), world.held, surface}
    for name in (*names.objects, surface):
        world.assume(Fact(name, IN_VIEW if name in reachable else f"not {IN_VIEW}"))
    return world


def is_stopped(timeline: Timeline, failure: Failure) -> bool:
    """Only a person clears a stop. It is over once they were asked, or the robot has worked."""
    stops = [fault.step.number for fault in timeline.faults if fault.kind is Break.STOPPED]
    if not stops:
        return failure.cause is Cause.SAFETY_STOP
    return not any(
        step.is_request or (record.worked and not record.before.all_hold(step.effects))
        for step, record in timeline.records.items()
        if step.number > max(stops)
    )
