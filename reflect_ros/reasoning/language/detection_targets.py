"""Lists the objects and states that perception must detect for a task. Loads no model."""

from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.domain import FILLED, Fact, Names, bare, load_library
from reflect_ros.reasoning.language.goal import parse_goal
from reflect_ros.reasoning.language.wordings import match_step


def targets(task: Task, settings: Settings) -> tuple[Target, ...]:
    """The objects that the plan, the goal and `objects` name, each under the plan's word for it."""
    library = load_library(settings.reasoning.library)
    descriptions = [bare(description) for description in task.objects]
    fixtures = [bare(name) for name in settings.cell.fixtures]
    names = Names(library, (*fixtures, *descriptions))
    goal = parse_goal(task.success, names)
    groups = {library.group(fact.predicate) for fact in goal.facts}

    facts = list(goal.facts)
    phrases: list[str] = []
    for step in task.plan:
        action = match_step(step, library, groups)
        if action and action.skill.args:
            phrases += action.args
            roles = {
                f"{{{role}}}": arg for role, arg in zip(action.skill.args, action.args, strict=True)
            }
            facts += (library.pattern(effect).bound(roles) for effect in action.skill.effects)
    names.learn_task(phrases, goal.phrases)

    found = []
    for name in names.objects:
        said = [phrase for phrase in (*phrases, *goal.phrases) if name in names.meanings(phrase)]
        own = [p for p in said if names.meanings(p) == [name] and names.describes(p, name)]
        called = own[0] if own and name not in fixtures else name
        states = _state_groups(name, [fact for fact in facts if fact.subject in said], names)
        is_surface = names.is_a(name, "surface")
        found.append(Target(called, name, states, is_surface, _lookalikes(name, names)))
    return tuple(found)


def _lookalikes(name: str, names: Names) -> tuple[str, ...]:
    """Competing names for the detector. Only everyday objects score well enough to compare."""
    everyday = [kind for kind in names.library.kinds.values() if kind.everyday]
    nouns = dict.fromkeys(noun for kind in everyday for noun in kind.names)
    own = names.noun(name)
    return tuple(noun for noun in nouns if noun != own) if own in nouns else ()


def _state_groups(name: str, facts: list[Fact], names: Names) -> tuple[tuple[str, ...], ...]:
    """The groups of states that the task mentions, and those of the object's kind."""
    library = names.library
    groups = {
        group: tuple(library.states[group])
        for kind in sorted(names.kinds(name))
        for group in library.kinds[kind].states
    }
    for fact in facts:
        group = library.group(fact.predicate)
        if not fact.is_state or fact.predicate in library.unseeable:
            continue
        if fact.predicate == FILLED and fact.object:
            groups[group] = (library.opposite(fact).predicate, f"filled with {fact.object}")
        else:
            groups.setdefault(group, tuple(library.states.get(group, (f"not {group}", group))))
    return tuple(groups.values())
