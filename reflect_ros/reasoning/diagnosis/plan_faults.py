"""Plan analysis: the missing, misordered, wrong or ambiguous step."""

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
from reflect_ros.reasoning.diagnosis.plan_simulation import Rehearsal, Test
from reflect_ros.reasoning.domain.beliefs import World
from reflect_ros.reasoning.domain.facts import HELD, TURNED_ON, Fact, listed, the
from reflect_ros.reasoning.domain.names import plain
from reflect_ros.reasoning.domain.operators import Obstacle
from reflect_ros.reasoning.replay.grounded_task import Step
from reflect_ros.reasoning.replay.timeline import Timeline


class PlanAnalysis:
    def __init__(self, timeline: Timeline) -> None:
        self.episode, self.domain = timeline.episode, timeline.domain
        self.rehearsal = Rehearsal(timeline)
        self.plan, self.trial = self.rehearsal.plan, self.rehearsal.trial

    def unprepared(self, step: Step, obstacle: Obstacle, world: World) -> Finding | None:
        """Blames the plan for a step's obstacle, unless it is not the plan's to remove."""
        crux = obstacle.crux
        handled = {fact.subject for _, op in self.plan if op for fact in op.effects}
        if obstacle.cause and not (crux.is_relation and crux.subject in handled):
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

        if is_clear(self.trial):  # The plan saw to it, and something else went wrong.
            return None
        problem = f"{step} could not work because {past(listed(obstacle.facts))}"
        found = (
            self._vague(self._things(~crux), is_clear, problem)
            or self._misordered(is_clear, problem, step)
            or self._missing_before(step, ~crux, problem)
        )
        return replace(found, evidence=evidence_for(world, *obstacle.facts))

    def unreached(self, unmet: Sequence[Fact], world: World) -> Finding | None:
        """Blames the plan for a goal's facts, if played forward it does not reach them."""
        beyond = [fact for fact in unmet if not self.trial.end.truth(fact)]
        missed = self.rehearsal.missed(self.trial)
        if not beyond or not missed:
            return None
        problem = listed(
            _instead(world, fact) if world.truth(fact) is False else f"nothing shows that {fact}"
            for fact in beyond[:2]
        )

        def does_better(trial: Trial) -> bool:
            return self.rehearsal.missed(trial) < missed

        wanted = [thing for fact in beyond for thing in self._things(fact)]
        found = (
            self._vague(wanted, does_better, problem)
            or self._undoing(beyond, problem, self._serves_nothing)
            or self._misordered(does_better, problem)
            or self._undoing(beyond, problem, bool)
            or self._mistaken(wanted, does_better, problem)
        )
        if not found and any(world.truth(f) is False or self._needs_a_step(f) for f in beyond):
            found = self._missing(beyond, world, does_better)
        return found and replace(found, evidence=evidence_for(world, *beyond))

    def _needs_a_step(self, fact: Fact) -> bool:
        """Of a fact that was never observed: whether it cannot have held from the start."""
        if fact.is_state:
            can_be_made = self.domain.laws_giving(fact) or any(
                self.domain.achievers(fact, self.domain.skills)
            )
            return bool(can_be_made) and not self.domain.library.is_resting(fact)
        holders = {f.object for _, op in self.plan if op for f in op.effects}
        holders |= {f.object for goal in self.episode.goals for f in goal}
        return not fact.negated and fact.subject not in holders

    def _misordered(self, test: Test, problem: str, failed: Step | None = None) -> Finding | None:
        steps = [step for step, _ in self.plan]
        near = steps.index(failed) if failed else len(steps)
        plan = self.rehearsal.mend(self.rehearsal.reorderings(near), test)
        if plan is None:
            return None
        changed = [i for i, (step, _) in enumerate(plan) if step is not steps[i]]
        moved = [step for step, _ in plan[changed[0] : changed[-1] + 1]]
        split = moved.index(steps[changed[0]])
        late, early = _telling(moved[:split][::-1], failed), _telling(moved[split:], failed)
        text = f"the steps are in the wrong order: {late} must come before {early}. "
        text += f"As it is, {problem}"
        blamed = failed or steps[changed[0]]
        culprits = (*early.mentions[-1:], *late.mentions[-1:])
        gist = in_order(*_gist(late), "before", *_gist(early))
        return finding(Cause.WRONG_ORDER, blamed, text, culprits, (), (gist,))

    def _vague(self, wanted: Sequence[str], test: Test, problem: str) -> Finding | None:
        def rereads(plan: Plan) -> bool:
            edits = (
                (step, new)
                for (step, old), (_, new) in zip(self.plan, plan, strict=True)
                if new is not old
            )
            step, new = next(edits, (None, None))
            return bool(step and step.vague and new in step.readings)

        if not any(step.vague for step, _ in self.plan):
            return None
        edits = self.rehearsal.substitutions(wanted, rereads)
        if not (found := self.rehearsal.substitute(edits, test)):
            return None
        step, used, meant, _ = found
        text = (
            f"{step} does not say which {step.vague} it means: the robot chose {the(used)}, "
            f"where {the(meant)} was needed. So {problem}"
        )
        gist = in_order("chose", used)
        return finding(Cause.AMBIGUOUS_STEP, step, text, (step.vague, used, meant), (), (gist,))

    def _mistaken(self, wanted: Sequence[str], test: Test, problem: str) -> Finding | None:
        edits = chain(self.rehearsal.reversals(), self.rehearsal.substitutions(wanted))
        if not (found := self.rehearsal.substitute(edits, test)):
            return None
        step, used, meant, right = found
        text = f"{step} is the wrong step: the plan should {right} instead. As it is, {problem}"
        gist = in_order("should", *_verbs(right), meant)
        return finding(Cause.WRONG_STEP, step, text, (used, meant), (), (gist,))

    def _undoing(
        self, beyond: Sequence[Fact], problem: str, accept: Callable[[list[Step]], bool]
    ) -> Finding | None:
        """Steps that take back what an earlier one did for the goal."""
        steps = [step for step, _ in self.plan]
        worlds = [*self.trial.worlds.values(), self.trial.end]
        for fact in beyond:
            truths = [world.truth(fact) for world in worlds]
            makers = {step for i, step in enumerate(steps) if truths[i + 1] and not truths[i]}
            if makers <= self.trial.idle:
                continue
            index = max(i for i, truth in enumerate(truths) if truth)
            extra = [step for step in steps[index:] if fact.subject in step.mentions]
            without = self.rehearsal.play(tuple(move for move in self.plan if move[0] not in extra))
            is_better = self.rehearsal.missed(without) < self.rehearsal.missed(self.trial)
            if is_better and not without.impossible and accept(extra):
                text = f"the goal is undone by {listed(extra[:2])}: {past(fact)}, and now {problem}"
                step, words = extra[0], _verbs(extra[0].subgoal.action)
                return finding(Cause.WRONG_STEP, step, text, (fact.subject,), (), words)
        return None

    def _serves_nothing(self, steps: list[Step]) -> bool:
        """A visit to a scale or a machine may only be late. One to the table has no purpose."""
        places = (fact.object for step in steps for fact in step.effects if fact.is_relation)
        return all(self.domain.names.is_a(place, "surface") for place in places)

    def _missing_before(self, step: Step, need: Fact, problem: str) -> Finding:
        remedies = self.rehearsal.remedies(need)
        actions = [self.domain.remedy(remedy) for remedy in remedies]
        text = f"{problem}: a step to {listed(actions)} is missing before it"
        culprits = (need.subject, *(thing for fact in remedies for thing in fact.things))
        gist = in_order(*_verbs(actions[0]), remedies[0].subject)
        return finding(Cause.MISSING_STEP, step, text, culprits, (), (gist,))

    def _missing(self, beyond: Sequence[Fact], world: World, test: Test) -> Finding:
        shown = sorted(beyond, key=lambda fact: world.truth(fact) is None)
        shown = [f for f in shown if world.truth(f) is False or self._needs_a_step(f)]
        remedies = list(
            dict.fromkeys(step for fact in shown for step in self.rehearsal.remedies(fact))
        )
        facts = listed(_instead(world, fact) for fact in shown)
        actions = [self.domain.remedy(remedy) for remedy in remedies]
        text = f"the plan is missing a step to {listed(actions)}, so {facts}"
        step = self.rehearsal.gap(remedies[0], test) or self.rehearsal.last
        culprits = (remedies[0].subject, shown[0].subject)
        gist = in_order("step", *_verbs(actions[0]), remedies[0].subject)
        return finding(Cause.MISSING_STEP, step, text, culprits, (), (gist,))

    def _things(self, fact: Fact) -> list[str]:
        """The objects that it takes to make a fact true."""
        return [
            t
            for f in (fact, *(c for law in self.domain.laws_giving(fact) for c in law.when))
            for t in f.things
        ]


def _instead(world: World, fact: Fact) -> str:
    """What is so in place of a fact. What only follows from the plan is not said to be so."""
    text = actual(world, fact) if world.truth(fact) is False else str(~fact)
    if world.refutes(fact):
        return text
    return text.replace(" is not ", " would not be ").replace(" is ", " would be ")


def _telling(steps: list[Step], failed: Step | None) -> Step:
    """The step of a run that best stands for it."""
    switches = (s for s in steps if any(fact.predicate == TURNED_ON for fact in s.effects))
    others = (s for s in steps if all(fact.predicate != HELD for fact in s.effects))
    return next(chain((s for s in steps if s is failed), switches, others, steps))


def _gist(step: Step) -> tuple[str, ...]:
    """The words by which another explanation is known to name a step."""
    action = plain(step.subgoal.action)
    return *_verbs(action), *(name for name in step.mentions[-1:] if name in action)


def _verbs(action: str) -> tuple[str, ...]:
    """The stems by which another explanation is known to name an action."""
    verb, *rest = plain(action).split() or [""]
    if verb == "make":  # "Make sure that ..." names no action.
        return ()
    return verb.removesuffix("e"), *({"on", "off"} & {*rest[:1]})
