"""Corrections: from the final state to the goal, by the cell's skills, proved before offered."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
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
from reflect_ros.reasoning.domain.facts import (
    AT,
    CLOSED,
    FILLED,
    HAND_EMPTY,
    HELD,
    INSIDE,
    ON_TOP_OF,
    TURNED_ON,
    Fact,
    listed,
)
from reflect_ros.reasoning.domain.operators import Obstacle, Operator
from reflect_ros.reasoning.language.wordings import REQUEST
from reflect_ros.reasoning.replay.timeline import Timeline

if TYPE_CHECKING:
    from reflect_ros.reasoning.correction.search import PlanningProblem

# The robot does all that it can. A person is asked for the one thing that no skill gives, and
# for a whole goal only where that spares them a second request.
SKILL_COST, ONLY_A_PERSON_COST, PERSON_COST = 1, 100, 150
# One failure may be bad luck. A call that has failed this often, unhindered, would fail again.
MAX_FAILURES = 2


def request(text: str) -> SkillCall:
    return SkillCall(ASK_PERSON, (text,), f"{REQUEST}{text}")


class Corrector:
    def __init__(self, timeline: Timeline, failure: Failure, cell: CellSettings) -> None:
        self.timeline, self.failure = timeline, failure
        self.episode, self.domain = timeline.episode, timeline.domain
        self.names = self.domain.names
        self.skills = usable_skills(self.episode, cell)
        self.surface = spare_surface(timeline)
        self.world = starting_world(timeline, self.surface)
        self._is_stopped = is_stopped(timeline, failure)
        self._hopeless: set[Operator | None] = set()
        self.goal = self._goal()
        self._hopeless |= self._failed_too_often()

    def search(self) -> tuple[SkillCall, ...] | None:
        if self._is_stopped:
            return (request("check the cell and clear the safety stop"),)
        if self.world.all_hold(self.goal):
            return None
        problem = self._problem(self._candidates())
        plan = problem.solve()
        return self._offer(plan) if plan and problem.is_solved_by(plan) else None

    def can_prove(self) -> bool:
        return not (self.episode.unread or self._is_stopped or self.world.all_hold(self.goal))

    def prove(self, calls: Sequence[SkillCall]) -> tuple[SkillCall, ...] | None:
        """Another's proposal, if it uses the cell's skills and played forward reaches the goal."""
        if not calls or not self.can_prove() or any(c.skill not in self.skills for c in calls):
            return None
        operators = [self.domain.operator(call.skill, call.args) for call in calls]
        if not all(map(self._is_allowed, operators)):
            return None
        guarded = {operator: self._guarded(operator) for operator in operators}
        plan = [guarded[operator] for operator in operators]
        problem = self._problem(dict.fromkeys(plan, SKILL_COST))
        return self._offer(plan) if problem.is_solved_by(plan) else None

    def hand_over(self) -> tuple[SkillCall, ...]:
        """Where nothing can be proved, the task goes to a person."""
        unmet = [fact for fact in self.goal if not self.world.truth(fact)]
        wanted = listed((*unmet, *self.episode.unread)) or "the task is done"
        return (request(f"make sure that {wanted}"),)

    def _problem(self, costs: dict[Operator, int]) -> "PlanningProblem":
        from reflect_ros.reasoning.correction.search import PlanningProblem  # Slow to import.

        return PlanningProblem(self.world, self.goal, costs, self.domain.laws)

    def _offer(self, plan: Sequence[Operator]) -> tuple[SkillCall, ...]:
        """Execution ends at a request, so the offer does too."""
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
            *(request(f"make sure that {clause}") for clause in self.episode.unread[:1]),
        )

    def _as_the_goal_words_it(self, call: SkillCall) -> SkillCall:
        if (
            call.skill == "put_in"
            and call.args[1] in self.episode.trays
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
        """The task's goal, with the cell left as the plan meant to leave it."""
        world, library = self.world, self.domain.library
        goal = [
            fact
            for fact in self.episode.goal_in(world)
            if world.truth(fact) is not None or not (fact.is_state and library.is_resting(fact))
        ]
        last = {world.slot(f): f for op in self.episode.operators for f in op.effects}
        tidy = [fact for fact in last.values() if fact.predicate == CLOSED]
        for name in self.names.objects:
            running = Fact(name, TURNED_ON)
            is_switch = world.slot(running) in world.beliefs or self.names.is_a(name, "appliance")
            if is_switch and not self.timeline.initial.truth(running):
                tidy.append(~running)
        spoken = {world.slot(fact) for fact in goal}
        goal += (
            fact for fact in tidy if world.slot(fact) not in spoken and any(self._achievers(fact))
        )
        is_free = any(fact.predicate == HELD for fact in goal) or "put_on" not in self.skills
        return goal if is_free else [*goal, HAND_EMPTY]

    def _candidates(self) -> dict[Operator, int]:
        """Every call that could matter, found by working back from the goal, with its cost."""
        operators: dict[Operator, Operator] = {}
        wanted: dict[Fact, bool] = {}  # Whether the robot has a way to it.
        queue = list(self.goal)
        while queue:
            for fact in queue:
                achievers = list(self._achievers(fact))
                laws = self.domain.laws_giving(fact)
                wanted[fact] = bool(achievers or laws)
                operators |= {op: self._guarded(op) for op in achievers if op not in operators}
            needs = self._needs(list(operators.values()), list(wanted))
            queue = [fact for fact in dict.fromkeys(needs) if fact not in wanted]

        costs = dict.fromkeys(operators.values(), SKILL_COST)
        for fact, has_way in wanted.items():
            is_means = fact.is_relation and not fact.negated and fact not in self.goal
            if not (fact.predicate == HELD or is_means or self.world.all_hold((fact,))):
                costs[self._by_person(fact)] = PERSON_COST if has_way else ONLY_A_PERSON_COST
        return costs

    def _needs(self, operators: list[Operator], wanted: list[Fact]) -> Iterator[Fact]:
        made = {fact for operator in operators for fact in operator.effects}
        obstacles = [obstacle for operator in operators for obstacle in operator.obstacles]
        for fact in wanted:
            yield from (need for law in self.domain.laws_giving(fact) for need in law.when)
            if fact.is_state and not any(self._achievers(fact)):
                obstacles += self._by_person(fact).obstacles
        for obstacle in obstacles:
            if all(f.negated or f in made or self.world.truth(f) for f in obstacle.facts):
                yield from (~f for f in obstacle.facts if f.negated)
                yield ~obstacle.crux

    def _achievers(self, fact: Fact) -> Iterator[Operator]:
        if fact == HAND_EMPTY:
            fact = Fact(self.world.held, HELD, negated=True)
        if fact.negated:
            fact = self._undoing(~fact)
        spare = [
            arg
            for operator in self.episode.operators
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
            and operator not in self._hopeless
            and not any(self.names.is_a(name, "fixed") for name in lifted)
        )

    def _guarded(self, operator: Operator) -> Operator:
        """With the obstacles that a correction must clear first."""
        lost = (Obstacle((~Fact(arg, IN_VIEW),)) for arg in operator.call.args)
        # What the goal wants running is not switched off only to be switched on again.
        running = [fact for fact in self.goal if self.world.truth(fact)]
        can_stop = "toggle_off" in self.skills
        unwise = (o for o in operator.unwise if can_stop and o.crux not in running)
        obstacles = (*filter(self._must_clear, operator.obstacles), *unwise, *lost)
        return replace(operator, obstacles=obstacles)

    def _must_clear(self, obstacle: Obstacle) -> bool:
        """Not every neighbour is in the way: a drawer holds more than one spoon."""
        crux = obstacle.crux
        if obstacle.cause is None or not crux.is_relation:
            return True
        if obstacle.unless_intended and any(f.things == crux.things for f in self.goal):
            return False
        is_at_fault = obstacle.cause in (self.failure.cause, Cause.OCCUPIED)
        if is_at_fault and crux.subject in self.failure.culprits and self.world.truth(crux):
            return not self.names.is_a(crux.object, "roomy")
        if obstacle.cause is Cause.OCCUPIED:
            return self.names.is_a(crux.object, "single")
        is_door = self.names.is_a(crux.object, "door")
        return crux.predicate == (Predicate.OCCLUDING if is_door else ON_TOP_OF)

    def _by_person(self, fact: Fact) -> Operator:
        """The robot first switches off, empties its hand and clears the object, where it can."""
        effect = self._undoing(~fact) if fact.negated else fact
        stopped = (~off for off in self.goal if off.negated and off.predicate == TURNED_ON)
        obstacles = [Obstacle((running,)) for running in stopped]
        if "put_on" in self.skills:
            obstacles.append(Obstacle((~HAND_EMPTY,)))
            if effect.is_state and "pick_up" in self.skills:
                loads = (Fact(name, ON_TOP_OF, fact.subject) for name in self.names.objects)
                obstacles += (Obstacle((load,)) for load in loads if load not in self.goal)
        return Operator(request(self.domain.remedy(fact)), (effect,), tuple(obstacles))
