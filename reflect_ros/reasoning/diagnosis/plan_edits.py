"""Simulates a plan symbolically, and generates the small edits that might repair it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from operator import eq

from reflect_ros.reasoning.domain import (
    GRIPPER,
    OPPOSITE_SKILLS,
    BeliefState,
    Domain,
    Fact,
    Operator,
)
from reflect_ros.reasoning.replay import GroundedStep

MAX_BLOCK = 6

Move = tuple[GroundedStep, Operator | None]
Plan = tuple[Move, ...]


@dataclass(frozen=True)
class Trial:
    """The result of simulating a plan, in which every step works unless it is impossible."""

    plan: Plan
    worlds: dict[GroundedStep, BeliefState]
    """The state before each step."""
    end: BeliefState
    impossible: frozenset[GroundedStep]
    idle: frozenset[GroundedStep]
    """Steps whose effect held already."""
    unwise: frozenset[GroundedStep]

    def is_as_sound_as(self, other: "Trial") -> bool:
        return (
            self.impossible <= other.impossible
            and self.idle <= other.idle
            and self.unwise <= other.unwise
        )


def play(plan: Plan, start: BeliefState, domain: Domain) -> Trial:
    nothing = frozenset[GroundedStep]()
    return play_edit(plan, Trial((), {}, start, nothing, nothing, nothing), domain)


def play_edit(plan: Plan, known: Trial, domain: Domain) -> Trial:
    """Simulates a plan, reusing the results for the leading steps that it shares with `known`."""
    same = len([*takewhile(bool, map(eq, plan, known.plan))])
    worlds = dict(islice(known.worlds.items(), same))
    world = (known.worlds[known.plan[same][0]] if known.plan[same:] else known.end).copy()
    impossible, idle, unwise = (
        worlds.keys() & steps for steps in (known.impossible, known.idle, known.unwise)
    )
    for step, operator in plan[same:]:
        worlds[step] = world.copy()
        if operator is None:
            world.beliefs.pop(GRIPPER, None)
        elif any(o.certain and all(map(world.truth, o.facts)) for o in operator.obstacles):
            impossible.add(step)
        else:
            if all(_is_likely(fact, world) for fact in operator.effects):
                idle.add(step)
            hindered = any(
                not o.cause and o.key_fact.is_state and all(map(world.truth, o.facts))
                for o in operator.obstacles
            )
            is_risky = hindered and _is_relied_on(operator, plan, world)
            if is_risky or any(all(map(world.truth, o.facts)) for o in operator.unwise):
                unwise.add(step)
            domain.play(world, operator)
    return Trial(plan, worlds, world, frozenset(impossible), frozenset(idle), frozenset(unwise))


def _is_relied_on(operator: Operator, plan: Plan, world: BeliefState) -> bool:
    """Whether it changes something that a step of the plan cannot work without."""
    needed = (o.key_fact for _, other in plan if other for o in other.obstacles if o.certain)
    return bool({*map(world.slot, needed)} & {*map(world.slot, operator.effects)})


def _is_likely(fact: Fact, world: BeliefState) -> bool:
    truth = world.truth(fact)
    return fact.is_state and world.library.is_default(fact) if truth is None else truth


def reorderings(plan: Plan, near: int) -> Iterator[Plan]:
    """Each swap of two adjacent blocks of steps, or of two single steps, smallest first."""
    size = len(plan)
    cuts = [
        (start, middle, end)
        for middle in range(max(1, near - 4 * MAX_BLOCK), min(size, near + 4 * MAX_BLOCK))
        for start in range(max(0, middle - 2 * MAX_BLOCK), middle)
        for end in range(middle + 1, min(size, middle + 2 * MAX_BLOCK) + 1)
        if min(middle - start, end - middle) <= MAX_BLOCK
    ]
    for start, middle, end in sorted(cuts, key=lambda c: (c[2] - c[0], abs(c[1] - near))):
        yield plan[:start] + plan[middle:end] + plan[start:middle] + plan[end:]
        if middle == start + 1 and end > middle + 1:
            yield (
                plan[:start]
                + plan[end - 1 : end]
                + plan[middle : end - 1]
                + plan[start:middle]
                + plan[end:]
            )


def substitutions(plan: Plan, wanted: Sequence[str], domain: Domain) -> Iterator[Plan]:
    """The plan with one object replaced by a wanted one, from some step on; late steps first."""
    for index in reversed(range(len(plan))):
        step, operator = plan[index]
        if operator is None:
            continue
        meant = [arg for interpretation in step.interpretations for arg in interpretation.call.args]
        for old in operator.call.args:
            uses = [
                i for i, (_, op) in enumerate(plan) if i >= index and op and old in op.call.args
            ]
            for new in dict.fromkeys((*meant, *wanted)):
                if new not in operator.call.args:
                    yield from _replaced(plan, uses, old, new, domain)


def _replaced(plan: Plan, uses: list[int], old: str, new: str, domain: Domain) -> Iterator[Plan]:
    first = plan[uses[0]][1]
    builds_on_it = first and first.call.args[1:] == (old,)  # Then later uses must change too.
    for count in range(len(uses) if builds_on_it else 1, len(uses) + 1):
        for flip in (False, True):
            edited = list(plan)
            for index in uses[:count]:
                step, operator = plan[index]
                if operator:
                    skill = operator.call.skill
                    args = tuple(new if arg == old else arg for arg in operator.call.args)
                    skill = OPPOSITE_SKILLS.get(skill, skill) if flip and len(args) > 1 else skill
                    edited[index] = step, domain.operator(skill, args)
            yield tuple(edited)


def reversals(plan: Plan, idle: frozenset[GroundedStep], domain: Domain) -> Iterator[Plan]:
    """The plan with "on" and "in" swapped in one step, or with a no-op step reversed."""
    for index, (step, operator) in reversed([*enumerate(plan)]):
        if operator and (step in idle or len(operator.call.args) > 1):
            skill = operator.call.skill
            flipped = domain.operator(OPPOSITE_SKILLS.get(skill, skill), operator.call.args)
            yield (*plan[:index], (step, flipped), *plan[index + 1 :])
