"""Search and validation, by unified-planning and its Fast Downward engine."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from unified_planning.engines.plan_validator import SequentialPlanValidator
from unified_planning.engines.results import ValidationResultStatus
from unified_planning.environment import get_environment
from unified_planning.model import Fluent, FNode, InstantaneousAction, MinimizeActionCosts, Problem
from unified_planning.plans import ActionInstance, SequentialPlan
from up_fast_downward import FastDownwardPDDLPlanner

from reflect_ros.reasoning.domain import (
    AT,
    FILLED,
    GRIPPER_EMPTY,
    HELD,
    INSIDE,
    PLACES,
    BeliefState,
    Fact,
    GroundRule,
    Operator,
)

# A search takes a tenth of a second. The rest is room for a computer that is busy.
SEARCH_TIMEOUT = 15.0
_logic = get_environment().expression_manager


class _FastDownward(FastDownwardPDDLPlanner):
    def _base_cmd(self, plan_filename: str) -> list[str]:
        """Keeps the engine's scratch file out of the working directory, which others share."""
        scratch = Path(plan_filename).with_name("task.sas")
        return [*super()._base_cmd(plan_filename), "--sas-file", str(scratch)]


class PlanningProblem:
    """Ground operators as a propositional problem. What is not believed is false."""

    def __init__(
        self,
        start: BeliefState,
        goal: Sequence[Fact],
        costs: Mapping[Operator, int],
        rules: Sequence[GroundRule],
    ) -> None:
        self._start, self._rules = start, rules
        self._problem = Problem("correction")
        own_rules = [rule for operator in costs for rule in operator.rules]
        asked = [
            *goal,
            *(fact for op in costs for obstacle in op.obstacles for fact in obstacle.facts),
            *(fact for rule in (*rules, *own_rules) for fact in rule.when),
        ]
        believed = [
            fact for slot in start.beliefs for fact in start.at(slot) if fact.predicate in PLACES
        ]
        believed += filter(start.has, (fact._replace(negated=False) for fact in asked))
        believed += (Fact(name, HELD) for name in [start.held] if name)
        made = [fact for op in costs for fact in op.effects]
        made += (fact for rule in (*rules, *own_rules) for fact in rule.then)

        self._atoms: dict[Fact, FNode] = {}
        for fact in dict.fromkeys(chain.from_iterable(map(_parts, (*believed, *made)))):
            fluent = Fluent(f"fact_{len(self._atoms)}")
            self._problem.add_fluent(fluent, default_initial_value=start.has(fact))
            self._atoms[fact] = fluent()
        self._actions = {op: self._action(f"step_{i}", op) for i, op in enumerate(costs)}
        self._problem.add_actions(self._actions.values())
        self._problem.add_goal(self._all(goal, {}))
        priced = {self._actions[operator]: cost for operator, cost in costs.items()}
        self._problem.add_quality_metric(MinimizeActionCosts(priced))

    def solve(self) -> list[Operator] | None:
        engine = _FastDownward(
            fast_downward_search_config="astar(ff())",
            # The search for invariants takes seconds, and finds none in a ground problem.
            fast_downward_translate_options=["--invariant-generation-max-candidates", "0"],
        )
        plan = engine.solve(self._problem, timeout=SEARCH_TIMEOUT).plan
        operators = {action.name: operator for operator, action in self._actions.items()}
        return plan and [operators[step.action.name] for step in plan.actions]

    def is_solved_by(self, operators: Iterable[Operator]) -> bool:
        plan = SequentialPlan([ActionInstance(self._actions[operator]) for operator in operators])
        result = SequentialPlanValidator().validate(self._problem, plan)
        return bool(result.status is ValidationResultStatus.VALID)

    def _action(self, name: str, operator: Operator) -> InstantaneousAction:
        action = InstantaneousAction(name)
        for obstacle in operator.obstacles:
            if not (stands := self._all(obstacle.facts, {})).is_false():
                action.add_precondition(_logic.Not(stands))
        changes = self._changes(operator.effects)
        for fact, value in changes.items():
            action.add_effect(self._atoms[fact], value)
        outcomes = [(self._all(rule.when, {}), rule) for rule in operator.rules]
        for rule in self._rules:  # A rule fires when a step makes one of its conditions true.
            if any(self._is_brought_about(fact, changes) for fact in rule.when):
                outcomes.append((self._all(rule.when, changes), rule))
        for condition, rule in outcomes:
            for fact, value in self._changes(rule.then, mixes=rule in operator.rules).items():
                if fact not in changes and not condition.is_false():
                    action.add_effect(self._atoms[fact], value, condition)
        return action

    def _is_brought_about(self, fact: Fact, changes: Mapping[Fact, bool]) -> bool:
        helpful = {atom: value for atom, value in changes.items() if value != fact.negated}
        return bool(self._formula(fact, helpful) != self._formula(fact, {}))

    def _changes(self, effects: Sequence[Fact], mixes: bool = True) -> dict[Fact, bool]:
        """The atoms that the effects make true, and those that they exclude and so make false.

        Pouring `mixes` liquids, while a faucet flushes out what was there.
        """
        changes = {}
        for atom in self._atoms:
            for effect in effects:
                scratch = BeliefState(self._start.names)
                scratch.assume(atom)
                scratch.assume(effect)
                if not scratch.has(atom) and not (
                    mixes and atom.predicate == effect.predicate == FILLED
                ):
                    changes[atom] = False
        return changes | {part: True for effect in effects for part in _parts(effect)}

    def _all(self, facts: Iterable[Fact], changes: Mapping[Fact, bool]) -> FNode:
        return _logic.And([self._formula(fact, changes) for fact in facts]).simplify()

    def _formula(self, fact: Fact, changes: Mapping[Fact, bool]) -> FNode:
        """When a fact holds after `changes`, in terms of the atoms before them."""

        def value(atom: Fact) -> FNode:
            return (
                _logic.Bool(changes[atom])
                if atom in changes
                else self._atoms.get(atom, _logic.FALSE())
            )

        if fact.negated:
            return _logic.Not(self._formula(~fact, changes))
        if fact == GRIPPER_EMPTY:
            return _logic.Not(_logic.Or([value(a) for a in self._atoms if a.predicate == HELD]))
        if fact.predicate not in PLACES:
            return value(fact)
        ways = []
        for atom in self._atoms:
            if atom.subject != fact.subject or atom.predicate not in PLACES:
                continue
            if atom.object != fact.object:
                if (
                    fact.predicate in (INSIDE, AT)
                    and self._start.is_carried(atom)
                    and (carrier := Fact(atom.object, INSIDE, fact.object)) in self._atoms
                ):
                    ways.append(_logic.And(value(atom), value(carrier)))
            elif atom.predicate == fact.predicate or AT in (atom.predicate, fact.predicate):
                ways.append(value(atom))
        return _logic.Or(ways)


def _parts(fact: Fact) -> list[Fact]:
    """The atoms that a fact sets. Filled with water is also filled."""
    if fact.negated or fact == GRIPPER_EMPTY:
        return []
    return [fact, fact._replace(object="")] if fact.predicate == FILLED else [fact]
