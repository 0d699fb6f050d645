"""Finds the plan's missing, misordered, wrong or ambiguous step, and words it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from reflect_ros.model.diagnosis import Cause
from reflect_ros.reasoning.diagnosis.finding import (
    Finding,
    actual,
    evidence_for,
    finding,
    in_order,
    past,
)
from reflect_ros.reasoning.diagnosis.plan_edits import Plan, Trial
from reflect_ros.reasoning.diagnosis.plan_simulation import PlanSimulator, Test
from reflect_ros.reasoning.domain import (
    HELD,
    TURNED_ON,
    BeliefState,
    Fact,
    Obstacle,
    listed,
    plain,
    the,
)
from reflect_ros.reasoning.replay import GroundedStep, Timeline


class PlanAnalysis:
    def __init__(self, timeline: Timeline) -> None:
        self.grounded, self.domain = timeline.grounded, timeline.domain
        self.simulator = PlanSimulator(timeline)
        self.plan, self.trial = self.simulator.plan, self.simulator.trial

    def blame_precondition(
        self, step: GroundedStep, obstacle: Obstacle, world: BeliefState
    ) -> Finding | None:
        """Blames the plan for a step's obstacle, if the plan should have removed it."""
        key_fact = obstacle.key_fact
        handled = {fact.subject for _, op in self.plan if op for fact in op.effects}
        if obstacle.cause and not (key_fact.is_relation and key_fact.subject in handled):
            return None
        step = next(
            (s for s, op in self.plan if s.number >= step.number and op is step.operator), step
        )
        if step not in self.trial.worlds:
            return None

        is_own_doing = all(map(self.trial.worlds[step].truth, obstacle.facts))

        def is_clear(trial: Trial) -> bool:
            truths = [trial.worlds[step].truth(fact) for fact in obstacle.facts]
            is_gone = False in truths or (is_own_doing and not all(truths))
            return is_gone and step not in trial.impossible

        if is_clear(self.trial):  # The plan does remove it, so the cause is elsewhere.
            return None
        problem = f"{step} could not work because {past(listed(obstacle.facts))}"
        found = (
            self._vague(self._things(~key_fact), is_clear, problem)
            or self._misordered(is_clear, problem, step)
            or self._missing_before(step, ~key_fact, problem)
        )
        return replace(found, evidence=evidence_for(world, *obstacle.facts))

    def blame_unmet_goal(self, unmet: Sequence[Fact], world: BeliefState) -> Finding | None:
        """Blames the plan for unmet goal facts, if its simulation does not reach them either."""
        unreached = [fact for fact in unmet if not self.trial.end.truth(fact)]
        missed = self.simulator.missed(self.trial)
        if not unreached or not missed:
            return None
        problem = listed(
            _instead(world, fact) if world.truth(fact) is False else f"nothing shows that {fact}"
            for fact in unreached[:2]
        )

        def does_better(trial: Trial) -> bool:
            return self.simulator.missed(trial) < missed

        wanted = [thing for fact in unreached for thing in self._things(fact)]
        found = (
            self._vague(wanted, does_better, problem)
            or self._undoing(unreached, problem, self._has_no_purpose)
            or self._misordered(does_better, problem)
            or self._undoing(unreached, problem, bool)
            or self._mistaken(wanted, does_better, problem)
        )
        if not found and any(world.truth(f) is False or self._needs_a_step(f) for f in unreached):
            found = self._missing(unreached, world, does_better)
        return found and replace(found, evidence=evidence_for(world, *unreached))

    def _needs_a_step(self, fact: Fact) -> bool:
        """Whether a fact that was never observed cannot have held from the start."""
        if fact.is_state:
            can_be_made = self.domain.rules_giving(fact) or any(
                self.domain.achievers(fact, self.domain.skills)
            )
            return bool(can_be_made) and not self.domain.library.is_default(fact)
        holders = {f.object for _, op in self.plan if op for f in op.effects}
        holders |= {f.object for goal in self.grounded.goals for f in goal}
        return not fact.negated and fact.subject not in holders

    def _misordered(
        self, test: Test, problem: str, failed: GroundedStep | None = None
    ) -> Finding | None:
        steps = [step for step, _ in self.plan]
        near = steps.index(failed) if failed else len(steps)
        plan = self.simulator.best_repair(self.simulator.reorderings(near), test)
        if plan is None:
            return None
        changed = [i for i, (step, _) in enumerate(plan) if step is not steps[i]]
        moved = [step for step, _ in plan[changed[0] : changed[-1] + 1]]
        split = moved.index(steps[changed[0]])
        late, early = (
            _representative(moved[:split][::-1], failed),
            _representative(moved[split:], failed),
        )
        text = f"the steps are in the wrong order: {late} must come before {early}. "
        text += f"As it is, {problem}"
        blamed = failed or steps[changed[0]]
        culprits = (*early.mentions[-1:], *late.mentions[-1:])
        key_phrase = in_order(*_key_words(late), "before", *_key_words(early))
        return finding(Cause.WRONG_ORDER, blamed, text, culprits, (), (key_phrase,))

    def _vague(self, wanted: Sequence[str], test: Test, problem: str) -> Finding | None:
        def reinterprets(plan: Plan) -> bool:
            edits = (
                (step, new)
                for (step, old), (_, new) in zip(self.plan, plan, strict=True)
                if new is not old
            )
            step, new = next(edits, (None, None))
            return bool(step and step.vague and new in step.interpretations)

        if not any(step.vague for step, _ in self.plan):
            return None
        edits = self.simulator.substitutions(wanted, reinterprets)
        if not (found := self.simulator.substitute(edits, test)):
            return None
        step, used, meant, _ = found
        text = (
            f"{step} does not say which {step.vague} it means: the robot chose {the(used)}, "
            f"where {the(meant)} was needed. So {problem}"
        )
        key_phrase = in_order("chose", used)
        return finding(
            Cause.AMBIGUOUS_STEP, step, text, (step.vague, used, meant), (), (key_phrase,)
        )

    def _mistaken(self, wanted: Sequence[str], test: Test, problem: str) -> Finding | None:
        edits = chain(self.simulator.reversals(), self.simulator.substitutions(wanted))
        if not (found := self.simulator.substitute(edits, test)):
            return None
        step, used, meant, right = found
        text = f"{step} is the wrong step: the plan should {right} instead. As it is, {problem}"
        key_phrase = in_order("should", *_verbs(right), meant)
        return finding(Cause.WRONG_STEP, step, text, (used, meant), (), (key_phrase,))

    def _undoing(
        self, unreached: Sequence[Fact], problem: str, accept: Callable[[list[GroundedStep]], bool]
    ) -> Finding | None:
        """Blames steps that undo a goal fact which an earlier step achieved."""
        steps = [step for step, _ in self.plan]
        worlds = [*self.trial.worlds.values(), self.trial.end]
        for fact in unreached:
            truths = [world.truth(fact) for world in worlds]
            makers = {step for i, step in enumerate(steps) if truths[i + 1] and not truths[i]}
            if makers <= self.trial.idle:
                continue
            index = max(i for i, truth in enumerate(truths) if truth)
            extra = [step for step in steps[index:] if fact.subject in step.mentions]
            without = self.simulator.play(tuple(move for move in self.plan if move[0] not in extra))
            is_better = self.simulator.missed(without) < self.simulator.missed(self.trial)
            if is_better and not without.impossible and accept(extra):
                text = f"the goal is undone by {listed(extra[:2])}: {past(fact)}, and now {problem}"
                step, words = extra[0], _verbs(extra[0].subgoal.action)
                return finding(Cause.WRONG_STEP, step, text, (fact.subject,), (), words)
        return None

    def _has_no_purpose(self, steps: list[GroundedStep]) -> bool:
        """Whether the steps place things only on surfaces. A machine visit may be misordered."""
        places = (fact.object for step in steps for fact in step.effects if fact.is_relation)
        return all(self.domain.names.is_a(place, "surface") for place in places)

    def _missing_before(self, step: GroundedStep, need: Fact, problem: str) -> Finding:
        remedies = self.simulator.remedies(need)
        actions = [self.domain.remedy(remedy) for remedy in remedies]
        text = f"{problem}: a step to {listed(actions)} is missing before it"
        culprits = (need.subject, *(thing for fact in remedies for thing in fact.things))
        key_phrase = in_order(*_verbs(actions[0]), remedies[0].subject)
        return finding(Cause.MISSING_STEP, step, text, culprits, (), (key_phrase,))

    def _missing(self, unreached: Sequence[Fact], world: BeliefState, test: Test) -> Finding:
        shown = sorted(unreached, key=lambda fact: world.truth(fact) is None)
        shown = [f for f in shown if world.truth(f) is False or self._needs_a_step(f)]
        remedies = list(
            dict.fromkeys(step for fact in shown for step in self.simulator.remedies(fact))
        )
        facts = listed(_instead(world, fact) for fact in shown)
        actions = [self.domain.remedy(remedy) for remedy in remedies]
        text = f"the plan is missing a step to {listed(actions)}, so {facts}"
        step = self.simulator.insertion_point(remedies[0], test) or self.simulator.last
        culprits = (remedies[0].subject, shown[0].subject)
        key_phrase = in_order("step", *_verbs(actions[0]), remedies[0].subject)
        return finding(Cause.MISSING_STEP, step, text, culprits, (), (key_phrase,))

    def _things(self, fact: Fact) -> list[str]:
        """The objects of a fact, and of the conditions of the rules that give it."""
        return [
            t
            for f in (fact, *(c for rule in self.domain.rules_giving(fact) for c in rule.when))
            for t in f.things
        ]


def _instead(world: BeliefState, fact: Fact) -> str:
    """Words what holds instead of a fact, with "would be" if that was not observed."""
    text = actual(world, fact) if world.truth(fact) is False else str(~fact)
    if world.refutes(fact):
        return text
    return text.replace(" is not ", " would not be ").replace(" is ", " would be ")


def _representative(steps: list[GroundedStep], failed: GroundedStep | None) -> GroundedStep:
    """The step that an explanation names for a block of steps."""
    switches = (s for s in steps if any(fact.predicate == TURNED_ON for fact in s.effects))
    others = (s for s in steps if all(fact.predicate != HELD for fact in s.effects))
    return next(chain((s for s in steps if s is failed), switches, others, steps))


def _key_words(step: GroundedStep) -> tuple[str, ...]:
    """The words that the LLM's rewording must use to name a step."""
    action = plain(step.subgoal.action)
    return *_verbs(action), *(name for name in step.mentions[-1:] if name in action)


def _verbs(action: str) -> tuple[str, ...]:
    """The stems that the LLM's rewording must use to name an action."""
    verb, *rest = plain(action).split() or [""]
    if verb == "make":  # "Make sure that ..." names no action.
        return ()
    return verb.removesuffix("e"), *({"on", "off"} & {*rest[:1]})
