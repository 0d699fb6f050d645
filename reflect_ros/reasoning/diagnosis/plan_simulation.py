"""Simulates one task's plan, and searches its edits for one that repairs it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from reflect_ros.reasoning.diagnosis import plan_edits
from reflect_ros.reasoning.diagnosis.plan_edits import Plan, Trial
from reflect_ros.reasoning.domain import Fact
from reflect_ros.reasoning.replay import GroundedStep, Timeline

# These bound the time spent on a long plan. Edits near the failure are tried first.
MAX_STEPS_PLAYED = 20_000
MAX_SUBSTITUTIONS = 3000

EditT = TypeVar("EditT")
Test = Callable[[Trial], bool]


class PlanSimulator:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.grounded, self.domain = timeline, timeline.grounded, timeline.domain
        first = self.grounded.summary.first_step
        ran = [step for step in self.grounded.steps if step.number >= first] or self.grounded.steps
        start = timeline.records[ran[0]].before if first > 1 else timeline.initial
        steps = [*ran, *self.grounded.unrun]
        self.last = steps[-1]
        self.plan: Plan = tuple(
            (step, step.operator)
            for step, following in zip(steps, [*steps[1:], None], strict=True)
            if step.effects or not step.operator
            if not (following and step.operator and following.operator is step.operator)  # A retry.
        )
        self.trial = plan_edits.play(self.plan, start, self.domain)

    def play(self, plan: Plan) -> Trial:
        return plan_edits.play_edit(plan, self.trial, self.domain)

    def reorderings(self, near: int) -> Iterator[Plan]:
        return self._bounded(plan_edits.reorderings(self.plan, near))

    def reversals(self) -> Iterator[Plan]:
        edits = plan_edits.reversals(self.plan, self.trial.idle, self.domain)
        return self._bounded(filter(self._is_sensible, edits))

    def substitutions(
        self, wanted: Sequence[str], accept: Callable[[Plan], bool] = bool
    ) -> Iterator[Plan]:
        edits = islice(plan_edits.substitutions(self.plan, wanted, self.domain), MAX_SUBSTITUTIONS)
        return self._bounded(plan for plan in edits if accept(plan) and self._is_sensible(plan))

    def missed(self, trial: Trial) -> frozenset[int]:
        """The indices of the goal's facts that do not hold at the trial's end."""
        goal = self.grounded.goal_in(trial.end)
        return frozenset(i for i, fact in enumerate(goal) if not trial.end.all_hold((fact,)))

    def best_repair(self, edits: Iterator[Plan], test: Test) -> Plan | None:
        """The edit that passes the test, breaks nothing else, and misses the fewest goal facts."""
        best: tuple[int, Plan] | None = None
        missed = self.missed(self.trial)
        for plan in edits:
            trial = self.play(plan)
            is_sound = trial.is_as_sound_as(self.trial)
            if is_sound and test(trial) and (left := self.missed(trial)) <= missed:
                if not left:
                    return plan
                best = best if best and best[0] <= len(left) else (len(left), plan)
        return best and best[1]

    def substitute(
        self, edits: Iterator[Plan], test: Test
    ) -> tuple[GroundedStep, str, str, str] | None:
        """The best repair's first changed step, its old and new object, and its new wording."""
        plan = self.best_repair(edits, test)
        for (step, old), (_, new) in zip(self.plan, plan or (), strict=False):
            if old and new and new is not old:
                pairs = list(zip(old.call.args, new.call.args, strict=True))
                used, meant = next((pair for pair in pairs if pair[0] != pair[1]), pairs[-1])
                return step, used, meant, self.domain.worded(new)
        return None

    def insertion_point(self, need: Fact, test: Test) -> GroundedStep | None:
        """The step before which to insert one that gives `need`. None for the end, or nowhere."""
        for operator in self.domain.achievers(need, self.domain.skills):
            for index in self._bounded(reversed(range(len(self.plan) + 1))):
                added = (GroundedStep(self.last.subgoal, (operator,)), operator)
                trial = self.play((*self.plan[:index], added, *self.plan[index:]))
                if trial.impossible <= self.trial.impossible and test(trial):
                    return self.plan[index][0] if index < len(self.plan) else None
        return None

    def remedies(self, fact: Fact) -> list[Fact]:
        """What the plan would have to bring about: the fact, or the conditions of its rule."""
        worlds = [*self.trial.worlds.values(), self.trial.end]
        lacks = (
            tuple(condition for condition in rule.when if not world.all_hold((condition,)))
            for rule in self.domain.rules_giving(fact)
            for world in worlds
        )
        planned = {effect for step, _ in self.plan for effect in step.effects}

        def effort(lack: tuple[Fact, ...]) -> tuple[int, ...]:
            never = sum(not any(world.all_hold((need,)) for world in worlds) for need in lack)
            return never, len(lack), len(planned & {*lack})

        least = min(dict.fromkeys(lacks), key=effort, default=None)
        return list(least or (fact,))

    def _is_sensible(self, plan: Plan) -> bool:
        """Rejects edits such as switching on a bin or picking up the table."""
        world = self.timeline.world
        known_slots = {world.slot(fact) for goal in self.grounded.goals for fact in goal}
        known_slots |= {world.slot(f) for rule in self.domain.rules for f in rule.when} | {
            *world.beliefs
        }
        names = self.domain.names
        for (_, old), (_, new) in zip(self.plan, plan, strict=True):
            for fact in new.effects if new and new is not old else ():
                name, group = slot = world.slot(fact)
                groups = (g for kind in names.kinds(name) for g in names.library.kinds[kind].states)
                if fact.is_state and slot not in known_slots and group not in groups:
                    return False
                if not fact.is_state and names.is_a(fact.subject, "fixed"):
                    return False
        return True

    def _bounded(self, edits: Iterator[EditT]) -> Iterator[EditT]:
        return islice(edits, MAX_STEPS_PLAYED // max(len(self.plan), 1))
