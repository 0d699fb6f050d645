"""The progressive explanation on evidence alone: the goal, then each step, then the plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from reflect_ros.model.diagnosis import Cause, Evidence, StepCheck, Verdict
from reflect_ros.reasoning.diagnosis.execution_faults import explain_fault
from reflect_ros.reasoning.diagnosis.finding import Finding, evidence_for, finding
from reflect_ros.reasoning.diagnosis.outcome import blame_outcome
from reflect_ros.reasoning.diagnosis.plan_simulation import Rehearsal
from reflect_ros.reasoning.diagnosis.recovery import Recovery
from reflect_ros.reasoning.diagnosis.unknowns import Question, Undecided, never_seen, undecided
from reflect_ros.reasoning.domain.beliefs import World
from reflect_ros.reasoning.domain.facts import Fact, listed, sentence
from reflect_ros.reasoning.replay.grounded_task import Step
from reflect_ros.reasoning.replay.timeline import Break, Timeline


@dataclass(frozen=True)
class Assessment:
    grounds: str | Finding | Undecided
    """How the goal was met, what went wrong, or what would settle it. This makes the verdict."""
    evidence: tuple[Evidence, ...] = ()
    questions: tuple[Question, ...] = ()
    """With UNKNOWN: what was not seen either way."""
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
    """`judged` holds the LLM's answers to the questions that an earlier assessment left.

    They never enter the beliefs or the evidence, and the explanation says whose they are.
    """
    episode, judged = timeline.episode, judged or {}
    world = _final_world(timeline)
    goal = episode.goal_in(world)
    recovery = Recovery(timeline)
    unread: list[Question] = list(episode.unread)
    if not episode.summary.task.success.strip():  # Then every step is part of the goal.
        unread += (step for step in episode.steps if not step.operator)
    shown = [fact for fact in goal if world.shows(fact)]
    unseen = [*(fact for fact in goal if fact not in shown), *unread]
    questions = tuple(claim for claim in unseen if not judged.get(claim))
    if (goal or unread) and not questions:
        opinion = [f"the LLM judges that {listed(map(worded, unseen))}"] if unseen else []
        text = f"the goal was met: {listed((*shown, *opinion))}"
        notes = tuple(
            sentence(f"{fault.step} seems to have failed, but the goal was met all the same")
            for fault in recovery.standing
            if fault.kind is Break.FAILED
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
        return Assessment(found, ordered, limits=() if episode.is_told else (*map(str, absent),))

    question = listed(map(worded, questions)) or "the task was done"
    text = f"no step is known to have failed, but the evidence does not show whether {question}"
    evidence = evidence_for(world, *filter(world.is_seen, goal))
    return Assessment(undecided(text, questions, timeline), evidence, questions)


def check_last_step(timeline: Timeline) -> StepCheck:
    step, recovery = timeline.episode.steps[-1], Recovery(timeline)
    if fault := next((fault for fault in recovery.standing if fault.step is step), None):
        check = Assessment(explain_fault(recovery.root(fault), timeline))
    elif timeline.records[step].worked:
        check = Assessment(sentence(listed(step.effects)))
    elif unseen := [fact for fact in step.effects if not timeline.records[step].after.shows(fact)]:
        check = Assessment(undecided(f"it was not seen whether {listed(unseen)}", unseen, timeline))
    else:
        text = "this step has no effect that the skill library can check"
        check = Assessment(undecided(text, [step], timeline))
    return StepCheck(step.number, step.subgoal.action, check.verdict, check.explanation)


def worded(claim: Question) -> str:
    if isinstance(claim, Step):
        return f"{claim} worked" if claim.subgoal.action else "the task was done"
    return str(claim)


def _blame_judged(timeline: Timeline, refuted: Sequence[Question]) -> Finding | None:
    for claim in refuted:
        step = claim if isinstance(claim, Step) else timeline.episode.steps[-1]
        things = step.mentions if step is claim else timeline.domain.names.mentioned(str(claim))
        text = f"going by the scene after {step}, the LLM judges it untrue that {worded(claim)}"
        return replace(finding(Cause.OTHER, step, text, things[:1]), is_open=True)
    return None


def _final_world(timeline: Timeline) -> World:
    """If the end was not seen, the plan's remaining steps may well have run."""
    summary, world = timeline.episode.summary, timeline.world.copy()
    if timeline.episode.is_cut_off:
        for step in timeline.episode.unrun:
            if step.operator:
                timeline.domain.play(world, step.operator, summary.duration)
            else:
                world.beliefs.clear()
    return world


def _blame_fault(timeline: Timeline, recovery: Recovery, unmet: Sequence[Fact]) -> Finding | None:
    for fault in recovery.standing:
        if fault.kind is not Break.UNDONE:
            return explain_fault(recovery.root(fault), timeline)
    last = {fault.wanted[0]: fault for fault in recovery.standing}
    planned = Rehearsal(timeline).trial.end if last else timeline.world
    undone = (last[fact] for fact in unmet if fact in last and planned.truth(fact))
    return next((explain_fault(fault, timeline) for fault in undone), None)
