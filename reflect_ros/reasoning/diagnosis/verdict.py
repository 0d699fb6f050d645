"""Decides the verdict from the evidence: checks the goal, then each step, then the plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from reflect_ros.model.diagnosis import Cause, Evidence, StepCheck, Verdict
from reflect_ros.reasoning.diagnosis.execution_faults import explain_fault
from reflect_ros.reasoning.diagnosis.finding import Finding, evidence_for, finding
from reflect_ros.reasoning.diagnosis.outcome import blame_outcome
from reflect_ros.reasoning.diagnosis.plan_simulation import PlanSimulator
from reflect_ros.reasoning.diagnosis.recovery import Recovery
from reflect_ros.reasoning.diagnosis.unknowns import Question, Undecided, never_seen, undecided
from reflect_ros.reasoning.domain import BeliefState, Fact, listed, sentence
from reflect_ros.reasoning.replay import FaultKind, GroundedStep, Timeline


@dataclass(frozen=True)
class Assessment:
    grounds: str | Finding | Undecided
    """Its type gives the verdict: text for success, a finding for failure, else unknown."""
    evidence: tuple[Evidence, ...] = ()
    questions: tuple[Question, ...] = ()
    """For an UNKNOWN verdict: what was neither confirmed nor refuted."""
    limits: tuple[str, ...] = ()

    @property
    def finding(self) -> Finding | None:
        return self.grounds if isinstance(self.grounds, Finding) else None

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.grounds, Undecided):
            return Verdict.UNKNOWN
        return Verdict.FAILURE if self.finding else Verdict.SUCCESS

    @property
    def explanation(self) -> str:
        return self.finding.explanation if self.finding else str(self.grounds)


def assess(timeline: Timeline, judged: Mapping[Question, bool] | None = None) -> Assessment:
    """Assesses a whole task. `judged` holds the LLM's answers to an earlier result's questions.

    Those answers never become beliefs or evidence, and the explanation attributes them to the LLM.
    """
    grounded, judged = timeline.grounded, judged or {}
    world = _final_world(timeline)
    goal = grounded.goal_in(world)
    recovery = Recovery(timeline)
    unparsed: list[Question] = list(grounded.unparsed)
    if not grounded.summary.task.success.strip():  # Then every step is part of the goal.
        unparsed += (step for step in grounded.steps if not step.operator)
    shown = [fact for fact in goal if world.shows(fact)]
    unseen = [*(fact for fact in goal if fact not in shown), *unparsed]
    questions = tuple(claim for claim in unseen if not judged.get(claim))
    if (goal or unparsed) and not questions:
        opinion = [f"the LLM judges that {listed(map(worded, unseen))}"] if unseen else []
        text = f"the goal was met: {listed((*shown, *opinion))}"
        notes = tuple(
            sentence(f"{fault.step} seems to have failed, but the goal was met all the same")
            for fault in recovery.unrepaired
            if fault.kind is FaultKind.FAILED
        )
        return Assessment(sentence(text), evidence_for(world, *shown), limits=notes)

    unmet = [fact for fact in goal if not (world.truth(fact) or judged.get(fact))]
    found = (
        _blame_fault(timeline, recovery, unmet)
        or blame_outcome(timeline, world, unmet)
        or _blame_judged(timeline, [claim for claim in unseen if judged.get(claim) is False])
    )
    if found:
        evidence = (*found.evidence, *evidence_for(world, *filter(world.refutes, unmet)))
        ordered = tuple(sorted(dict.fromkeys(evidence), key=lambda item: item.time))
        named = (thing for fact in goal for thing in fact.things if thing in found.failure.culprits)
        absent = never_seen(named, timeline) if timeline.domain.names.seen else ()
        return Assessment(
            found, ordered, limits=() if grounded.from_captions else (*map(str, absent),)
        )

    question = listed(map(worded, questions)) or "the task was done"
    text = f"no step is known to have failed, but the evidence does not show whether {question}"
    evidence = evidence_for(world, *filter(world.is_seen, goal))
    return Assessment(undecided(text, questions, timeline), evidence, questions)


def check_last_step(timeline: Timeline) -> StepCheck:
    """Assesses only the latest step, while the task is still running."""
    step, recovery = timeline.grounded.steps[-1], Recovery(timeline)
    if fault := next((fault for fault in recovery.unrepaired if fault.step is step), None):
        check = Assessment(explain_fault(recovery.root_cause(fault), timeline))
    elif timeline.records[step].worked:
        check = Assessment(sentence(listed(step.effects)))
    elif unseen := [fact for fact in step.effects if not timeline.records[step].after.shows(fact)]:
        check = Assessment(undecided(f"it was not seen whether {listed(unseen)}", unseen, timeline))
    else:
        text = "this step has no effect that the skill library can check"
        check = Assessment(undecided(text, [step], timeline))
    return StepCheck(step.number, step.subgoal.action, check.verdict, check.explanation)


def worded(claim: Question) -> str:
    """A question as a clause that can follow "whether"."""
    if isinstance(claim, GroundedStep):
        return f"{claim} worked" if claim.subgoal.action else "the task was done"
    return str(claim)


def _blame_judged(timeline: Timeline, refuted: Sequence[Question]) -> Finding | None:
    """A finding for the first claim that the LLM judged false."""
    for claim in refuted:
        step = claim if isinstance(claim, GroundedStep) else timeline.grounded.steps[-1]
        things = step.mentions if step is claim else timeline.domain.names.mentioned(str(claim))
        text = f"going by the scene after {step}, the LLM judges it untrue that {worded(claim)}"
        return replace(finding(Cause.OTHER, step, text, things[:1]), lacks_cause=True)
    return None


def _final_world(timeline: Timeline) -> BeliefState:
    """The final state. If the recording is cut off, the remaining steps are presumed to work."""
    summary, world = timeline.grounded.summary, timeline.world.copy()
    if timeline.grounded.is_cut_off:
        for step in timeline.grounded.unrun:
            if step.operator:
                timeline.domain.play(world, step.operator, summary.duration)
            else:
                world.beliefs.clear()
    return world


def _blame_fault(timeline: Timeline, recovery: Recovery, unmet: Sequence[Fact]) -> Finding | None:
    """Explains the first unrepaired fault. An undone effect counts only if the goal needs it."""
    for fault in recovery.unrepaired:
        if fault.kind is not FaultKind.UNDONE:
            return explain_fault(recovery.root_cause(fault), timeline)
    last = {fault.wanted[0]: fault for fault in recovery.unrepaired}
    planned = PlanSimulator(timeline).trial.end if last else timeline.world
    undone = (last[fact] for fact in unmet if fact in last and planned.truth(fact))
    return next((explain_fault(fault, timeline) for fault in undone), None)
