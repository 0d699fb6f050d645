"""The initial state of a correction, and the skills and surface that it may use."""

from collections import Counter

from reflect_ros.model.diagnosis import Cause, Failure
from reflect_ros.model.settings.cell import CellSettings
from reflect_ros.reasoning.domain import CLOSED, BeliefState, Fact, plain
from reflect_ros.reasoning.replay import FaultKind, GroundedTask, Timeline

IN_VIEW = "in view"
DEFAULT_SURFACE = "table"
# The paper's robot has these, and our arm does not.
_OTHER_ROBOTS_SKILLS = ("pour", "slice")


def usable_skills(grounded: GroundedTask, cell: CellSettings) -> list[str]:
    """The cell's skills. For captions with no `cell.skills` set, also those that the plan used."""
    skills = list(cell.skills)
    if grounded.from_captions and "skills" not in cell.model_fields_set:
        used = {operator.call.skill for operator in grounded.operators}
        skills += (skill for skill in _OTHER_ROBOTS_SKILLS if skill in used)
    return skills


def spare_surface(timeline: Timeline) -> str:
    """Where things are set aside: the surface that holds the most."""
    world = timeline.world
    loads = Counter(fact.object for slot in world.beliefs for fact in world.at(slot))
    surfaces = timeline.domain.names.members("surface")
    return max(surfaces, key=loads.__getitem__, default=DEFAULT_SURFACE)


def starting_world(timeline: Timeline, surface: str) -> BeliefState:
    """The final state, with unobserved doors assumed closed and reachable objects IN_VIEW."""
    grounded, names, world = timeline.grounded, timeline.domain.names, timeline.world.copy()
    for door in names.members("door"):
        if world.truth(Fact(door, CLOSED)) is None:
            world.assume(Fact(door, CLOSED))

    # A live scene lists every object that it sees or remembers. No skill can reach another.
    scene = None if grounded.from_captions else grounded.summary.final_scene
    present = [plain(thing.name) for thing in scene.objects] if scene else names.objects
    reachable = {*present, *names.members("fixed"), world.held, surface}
    for name in (*names.objects, surface):
        world.assume(Fact(name, IN_VIEW if name in reachable else f"not {IN_VIEW}"))
    return world


def is_stopped(timeline: Timeline, failure: Failure) -> bool:
    """Whether a safety stop is still active: no person was asked, and no step has worked since."""
    stops = [fault.step.number for fault in timeline.faults if fault.kind is FaultKind.STOPPED]
    if not stops:
        return failure.cause is Cause.SAFETY_STOP
    return not any(
        step.is_request or (record.worked and not record.before.all_hold(step.effects))
        for step, record in timeline.records.items()
        if step.number > max(stops)
    )
