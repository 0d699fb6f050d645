"""Plans a correction from the final state to the goal with the cell's skills, and validates it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from reflect_ros.model.diagnosis import ASK_PERSON, Cause, Failure, SkillCall
from reflect_ros.model.scene import Predicate
from reflect_ros.model.settings.cell import CellSettings
from reflect_ros.reasoning.correction.initial_state import (
    IN_VIEW,
    is_stopped,
    spare_surface,
    starting_world,
    usable_skills,
)
from reflect_ros.reasoning.domain import (
    AT,
    CLOSED,
    FILLED,
    GRIPPER_EMPTY,
    HELD,
    INSIDE,
    ON_TOP_OF,
    TURNED_ON,
    Fact,
    Obstacle,
    Operator,
    listed,
)
from reflect_ros.reasoning.language import REQUEST
from reflect_ros.reasoning.replay import Timeline

if TYPE_CHECKING:
    from reflect_ros.reasoning.correction.search import PlanningProblem

# Action costs. The robot does all that it can, and a person does what no skill gives. A person is
# asked for something that the robot could do only if that saves a second request.
SKILL_COST, ONLY_A_PERSON_COST, PERSON_COST = 1, 100, 150
# A call that has failed this often with no obstacle to explain it is not tried again.
MAX_FAILURES = 2


def load_planner() -> None:
    """Imports the planning engine, which is slow, ahead of the first search."""
    import_module("reflect_ros.reasoning.correction.search")


def request(text: str) -> SkillCall:
    return SkillCall(ASK_PERSON, (text,), f"{REQUEST}{text}")


class CorrectionPlanner:
    def __init__(self, timeline: Timeline, failure: Failure, cell: CellSettings) -> None:
        self.timeline, self.failure = timeline, failure
        self.grounded, self.domain = timeline.grounded, timeline.domain
        self.names = self.domain.names
        self.skills = usable_skills(self.grounded, cell)
        self.surface = spare_surface(timeline)
        self.world = starting_world(timeline, self.surface)
        self._is_stopped = is_stopped(timeline, failure)
        self._excluded: set[Operator | None] = set()
        self.goal = self._goal()
        self._excluded |= self._failed_too_often()

    def search(self) -> tuple[SkillCall, ...] | None:
        """A validated correction, or None if there is none or the goal already holds."""
        if self._is_stopped:
            return (request("check the cell and clear the safety stop"),)
        if self.world.all_hold(self.goal):
            return None
        problem = self._problem(self._candidates())
        plan = problem.solve()
        return self._offer(plan) if plan and problem.is_solved_by(plan) else None

    def can_prove(self) -> bool:
        return not (self.grounded.unparsed or self._is_stopped or self.world.all_hold(self.goal))

    def prove(self, calls: Sequence[SkillCall]) -> tuple[SkillCall, ...] | None:
        """Validates the LLM's plan. None unless it reaches the goal with the cell's skills."""
        if not calls or not self.can_prove() or any(c.skill not in self.skills for c in calls):
            return None
        operators = [self.domain.operator(call.skill, call.args) for call in calls]
        if not all(map(self._is_allowed, operators)):
            return None
        guarded = {operator: self._with_obstacles_to_clear(operator) for operator in operators}
        plan = [guarded[operator] for operator in operators]
        problem = self._problem(dict.fromkeys(plan, SKILL_COST))
        return self._offer(plan) if problem.is_solved_by(plan) else None

    def delegate_to_person(self) -> tuple[SkillCall, ...]:
        """The fallback when no plan is valid: a request that a person finish the task."""
        unmet = [fact for fact in self.goal if not self.world.truth(fact)]
        wanted = listed((*unmet, *self.grounded.unparsed)) or "the task is done"
        return (request(f"make sure that {wanted}"),)

    def _problem(self, costs: dict[Operator, int]) -> "PlanningProblem":
        from reflect_ros.reasoning.correction.search import PlanningProblem  # Slow to import.

        return PlanningProblem(self.world, self.goal, costs, self.domain.rules)

    def _offer(self, plan: Sequence[Operator]) -> tuple[SkillCall, ...]:
        """The plan's calls, cut after the first request to a person, where execution ends."""
        calls: list[SkillCall] = []
        visited = ""
        for operator in plan:
            if operator.call.skill == ASK_PERSON:
                return (*calls, operator.call)
            if "move_to" in self.skills and operator.call.args[-1:] != (visited,):
                visited = "".join(operator.call.args[-1:])
                calls.append(self.domain.operator("move_to", (visited,)).call)
            calls.append(self._as_the_goal_words_it(operator.call))
        return (
            *calls,
            *(request(f"make sure that {clause}") for clause in self.grounded.unparsed[:1]),
        )

    def _as_the_goal_words_it(self, call: SkillCall) -> SkillCall:
        if (
            call.skill == "put_in"
            and call.args[1] in self.grounded.trays
            and "put_on" in self.skills
        ):
            return SkillCall("put_on", call.args, self.domain.skills["put_on"].text(call.args))
        return call

    def _failed_too_often(self) -> set[Operator | None]:
        failures: Counter[Operator | None] = Counter()
        for record in self.timeline.records.values():
            is_explained = record.after.held not in ("", record.before.held) or any(
                map(self._must_clear, record.obstacles(record.after))
            )
            if record.worked:
                del failures[record.step.operator]
            elif record.worked is False and not is_explained:
                failures[record.step.operator] += 1
        return {operator for operator, count in failures.items() if count >= MAX_FAILURES}

    def _goal(self) -> list[Fact]:
        """The task's goal, plus cleanup: doors closed as planned, machines off, gripper empty."""
        world, library = self.world, self.domain.library
        goal = [
            fact
            for fact in self.grounded.goal_in(world)
            if world.truth(fact) is not None or not (fact.is_state and library.is_default(fact))
        ]
        last = {world.slot(f): f for op in self.grounded.operators for f in op.effects}
        cleanup = [fact for fact in last.values() if fact.predicate == CLOSED]
        for name in self.names.objects:
            running = Fact(name, TURNED_ON)
            is_switch = world.slot(running) in world.beliefs or self.names.is_a(name, "appliance")
            if is_switch and not self.timeline.initial.truth(running):
                cleanup.append(~running)
        goal_slots = {world.slot(fact) for fact in goal}
        goal += (
            fact
            for fact in cleanup
            if world.slot(fact) not in goal_slots and any(self._achievers(fact))
        )
        is_free = any(fact.predicate == HELD for fact in goal) or "put_on" not in self.skills
        return goal if is_free else [*goal, GRIPPER_EMPTY]

    def _candidates(self) -> dict[Operator, int]:
        """Every call that could matter, found by working back from the goal, with its cost."""
        operators: dict[Operator, Operator] = {}
        wanted: dict[Fact, bool] = {}  # Whether a skill or a rule can achieve the fact.
        queue = list(self.goal)
        while queue:
            for fact in queue:
                achievers = list(self._achievers(fact))
                rules = self.domain.rules_giving(fact)
                wanted[fact] = bool(achievers or rules)
                operators |= {
                    op: self._with_obstacles_to_clear(op) for op in achievers if op not in operators
                }
            needs = self._needs(list(operators.values()), list(wanted))
            queue = [fact for fact in dict.fromkeys(needs) if fact not in wanted]

        costs = dict.fromkeys(operators.values(), SKILL_COST)
        for fact, has_way in wanted.items():
            is_means = fact.is_relation and not fact.negated and fact not in self.goal
            if not (fact.predicate == HELD or is_means or self.world.all_hold((fact,))):
                costs[self._person_operator(fact)] = PERSON_COST if has_way else ONLY_A_PERSON_COST
        return costs

    def _needs(self, operators: list[Operator], wanted: list[Fact]) -> Iterator[Fact]:
        made = {fact for operator in operators for fact in operator.effects}
        obstacles = [obstacle for operator in operators for obstacle in operator.obstacles]
        for fact in wanted:
            yield from (need for rule in self.domain.rules_giving(fact) for need in rule.when)
            if fact.is_state and not any(self._achievers(fact)):
                obstacles += self._person_operator(fact).obstacles
        for obstacle in obstacles:
            if all(f.negated or f in made or self.world.truth(f) for f in obstacle.facts):
                yield from (~f for f in obstacle.facts if f.negated)
                yield ~obstacle.key_fact

    def _achievers(self, fact: Fact) -> Iterator[Operator]:
        if fact == GRIPPER_EMPTY:
            fact = Fact(self.world.held, HELD, negated=True)
        if fact.negated:
            fact = self._undoing(~fact)
        spare = [
            arg
            for operator in self.grounded.operators
            if fact.predicate == FILLED and operator.call.skill == "pour"
            for arg in operator.call.args[:1]
        ]
        predicates = (INSIDE, ON_TOP_OF) if fact.predicate == AT else (fact.predicate,)
        for predicate in predicates if fact.subject else ():
            found = self.domain.achievers(fact._replace(predicate=predicate), self.skills, spare)
            yield from filter(self._is_allowed, found)

    def _undoing(self, fact: Fact) -> Fact:
        """What to bring about so that a fact no longer holds."""
        if fact.is_state:
            return self.domain.library.opposite(fact)
        return Fact(fact.subject, ON_TOP_OF, self.surface)

    def _is_allowed(self, operator: Operator) -> bool:
        lifted = [fact.subject for fact in operator.effects if fact.predicate == HELD]
        return (
            operator.call.skill in self.skills
            and operator not in self._excluded
            and not any(self.names.is_a(name, "fixed") for name in lifted)
        )

    def _with_obstacles_to_clear(self, operator: Operator) -> Operator:
        """The operator, with the obstacles that a correction must remove before calling it."""
        lost = (Obstacle((~Fact(arg, IN_VIEW),)) for arg in operator.call.args)
        # What the goal wants running is not switched off only to be switched on again.
        running = [fact for fact in self.goal if self.world.truth(fact)]
        can_stop = "toggle_off" in self.skills
        unwise = (o for o in operator.unwise if can_stop and o.key_fact not in running)
        obstacles = (*filter(self._must_clear, operator.obstacles), *unwise, *lost)
        return replace(operator, obstacles=obstacles)

    def _must_clear(self, obstacle: Obstacle) -> bool:
        """Whether an obstacle really prevents the call. One spoon does not fill a drawer."""
        key_fact = obstacle.key_fact
        if obstacle.cause is None or not key_fact.is_relation:
            return True
        if obstacle.unless_intended and any(f.things == key_fact.things for f in self.goal):
            return False
        is_at_fault = obstacle.cause in (self.failure.cause, Cause.OCCUPIED)
        if is_at_fault and key_fact.subject in self.failure.culprits and self.world.truth(key_fact):
            return not self.names.is_a(key_fact.object, "roomy")
        if obstacle.cause is Cause.OCCUPIED:
            return self.names.is_a(key_fact.object, "single")
        is_door = self.names.is_a(key_fact.object, "door")
        return key_fact.predicate == (Predicate.OCCLUDING if is_door else ON_TOP_OF)

    def _person_operator(self, fact: Fact) -> Operator:
        """A request to a person. First the robot stops machines, unloads, and clears the object."""
        effect = self._undoing(~fact) if fact.negated else fact
        stopped = (~off for off in self.goal if off.negated and off.predicate == TURNED_ON)
        obstacles = [Obstacle((running,)) for running in stopped]
        if "put_on" in self.skills:
            obstacles.append(Obstacle((~GRIPPER_EMPTY,)))
            if effect.is_state and "pick_up" in self.skills:
                loads = (Fact(name, ON_TOP_OF, fact.subject) for name in self.names.objects)
                obstacles += (Obstacle((load,)) for load in loads if load not in self.goal)
        return Operator(request(self.domain.remedy(fact)), (effect,), tuple(obstacles))
