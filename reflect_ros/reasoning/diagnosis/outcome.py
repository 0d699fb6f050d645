"""Finds a cause when no step is known to have failed and the goal is not known to hold."""

from collections.abc import Sequence
from dataclasses import replace

from reflect_ros.model.diagnosis import Cause
from reflect_ros.reasoning.diagnosis.execution_faults import explain_fault, is_ambiguous
from reflect_ros.reasoning.diagnosis.finding import Finding, actual, evidence_for, finding, past
from reflect_ros.reasoning.diagnosis.plan_faults import PlanAnalysis
from reflect_ros.reasoning.diagnosis.recovery import Recovery
from reflect_ros.reasoning.domain import (
    HELD,
    PLACE,
    PLACES,
    STALE_SCENE,
    STOPS,
    BeliefState,
    Fact,
    listed,
)
from reflect_ros.reasoning.replay import FaultKind, GroundedStep, StepFault, Timeline, is_blind


def blame_outcome(timeline: Timeline, world: BeliefState, unmet: Sequence[Fact]) -> Finding | None:
    """Tries an abort, an ungrounded step, the plan, a rule that had no effect, and a vague step."""
    grounded = timeline.grounded
    summary, last = grounded.summary, grounded.steps[-1]
    refuted = [fact for fact in unmet if world.refutes(fact)]
    state = listed(actual(world, fact) for fact in refuted)
    if summary.error_code == STALE_SCENE and (is_blind(summary.final_scene) or not refuted):
        return None
    if (error := summary.error or summary.error_code) and unmet:
        cause = Cause.SAFETY_STOP if summary.error_code in STOPS else Cause.OTHER
        text = f"the task was given up before its goal was met: {error}"
        return finding(cause, last, text, (), time=summary.duration)
    if last.is_request:
        text = f"a person was asked to help, and the task is not finished yet: {state}"
        return finding(Cause.OTHER, last, text, refuted[0].things) if refuted else None
    if grounded.is_cut_off:  # Only a step that ran can be at fault, and only in a known plan.
        found = _blame_plan(timeline, world, unmet) if grounded.unrun else None
        return found if found and found.failure.step <= last.number else None

    if found := _blame_ungrounded_step(timeline, world, refuted) or _blame_plan(
        timeline, world, unmet
    ):
        return _no_later_than(last, found)
    if refuted and grounded.unrun:
        text = f"the robot stopped before {grounded.unrun[0]}, so {state}"
        return finding(Cause.OTHER, last, text, refuted[0].things[:1])
    if refuted:
        return _blame_missing_consequence(timeline, world, refuted[0])
    return next(filter(None, (_blame_vague_place(timeline, world, fact) for fact in unmet)), None)


def _no_later_than(last: GroundedStep, found: Finding) -> Finding:
    if found.failure.step <= last.number:
        return found
    return replace(found, failure=replace(found.failure, step=last.number, time=last.subgoal.end))


def _blame_ungrounded_step(
    timeline: Timeline, world: BeliefState, refuted: Sequence[Fact]
) -> Finding | None:
    for fact in refuted:
        if step := _ungrounded_step_for(fact, timeline):
            after = timeline.records[step].after
            shown = after if after.refutes(fact) else world
            fault = StepFault(FaultKind.FAILED, step, step.subgoal.end, (fact,), shown)
            return explain_fault(fault, timeline)
    return None


def _blame_vague_place(timeline: Timeline, world: BeliefState, wanted: Fact) -> Finding | None:
    """Blames a step that could mean several places, if its load was then seen in none of them.

    The goal's own place need not have been seen. This holds for captions only: a camera that
    misses a bowl reports what lies in it as on the table.
    """
    grounded, names, slot = timeline.grounded, timeline.domain.names, (wanted.subject, PLACE)
    later_first = (s for s in reversed(grounded.steps) if s.number >= grounded.summary.first_step)
    step = next((s for s in later_first if not s.operator or wanted.subject in s.mentions), None)
    if not (grounded.from_captions and step and is_ambiguous(step, timeline)):
        return None
    meant = [f for op in step.interpretations for f in op.effects if world.slot(f) == slot]
    ends = world.at(slot)
    is_elsewhere = bool(ends) and all(
        end.is_relation and world.shows(end) and not names.may_be_alike(end.object, fact.object)
        for end in ends
        for fact in meant
    )
    is_ruled_out = any(map(world.refutes, meant)) and not any(map(world.truth, meant))
    if not (wanted in meant and is_elsewhere and is_ruled_out):
        return None
    found = explain_fault(
        StepFault(FaultKind.FAILED, step, step.subgoal.end, step.effects, world), timeline
    )
    return replace(found, evidence=(*found.evidence, *evidence_for(world, *ends)))


def _blame_plan(timeline: Timeline, world: BeliefState, unmet: Sequence[Fact]) -> Finding | None:
    """If a step is ungrounded, only refuted facts count: it may have achieved the others."""
    is_grounded = all(
        step.operator for step in (*timeline.grounded.steps, *timeline.grounded.unrun)
    )
    required = [
        f for f in unmet if world.refutes(f) or (is_grounded and _names_real_objects(f, timeline))
    ]
    return PlanAnalysis(timeline).blame_unmet_goal(required, world) if required else None


def _names_real_objects(fact: Fact, timeline: Timeline) -> bool:
    """False if a phrase that only the goal uses may be a parsing error or another's synonym."""
    grounded, names = timeline.grounded, timeline.domain.names
    planned = {arg for operator in grounded.operators for arg in operator.call.args}
    seen = (slot[0] for slot in timeline.world.beliefs)
    if fact.is_relation and names.is_a(fact.subject, "fixed"):
        return False
    if fact.subject not in names.seen and grounded.visibility.loads - planned:
        return False  # What the robot carried may be this, under another name.
    if fact.is_relation and fact.object not in {*planned, *names.seen}:
        ends = timeline.world.at((fact.subject, PLACE))
        if any(end.is_relation and names.may_be_alike(end.object, fact.object) for end in ends):
            return False
    kinds = (names.library.kinds[kind] for kind in names.kinds(fact.subject))
    if any(kind.vague or kind.states for kind in kinds) or fact.subject in {*planned, *seen}:
        return True
    # The subject is no synonym for what the plan puts there, if the goal names all of that too.
    effects = (effect for operator in grounded.operators for effect in operator.effects)
    brought = {effect for effect in effects if fact.is_relation and effect[1:] == fact[1:]}
    return bool(brought) and brought <= {*grounded.goal_in(timeline.world)}


def _ungrounded_step_for(fact: Fact, timeline: Timeline) -> GroundedStep | None:
    """The last ungrounded step that appears intended to make a fact true."""
    grounded = timeline.grounded
    slot = timeline.world.slot(fact)
    is_skilled = any(timeline.domain.achievers(fact, timeline.domain.library.skills))
    for step in reversed(grounded.steps):
        if step.number < grounded.summary.first_step:
            break
        if slot in map(timeline.world.slot, step.effects):
            break
        if step.operator:
            continue
        is_about_it = {*fact.things} <= {*step.mentions} or not step.subgoal.action
        if is_about_it or not (is_skilled or fact.predicate in (*PLACES, HELD) or step.mentions):
            return step
    return None


def _blame_missing_consequence(timeline: Timeline, world: BeliefState, fact: Fact) -> Finding:
    """For a sound plan whose steps worked, when a fact did not follow or did not last."""
    records, recovery = list(timeline.records.values()), Recovery(timeline)
    if drop := recovery.drop_into_place(fact.subject, records[-1].step):
        return explain_fault(drop, timeline)
    problem = actual(world, fact)
    held = [record for record in records if record.after.shows(fact)]
    if held:
        later = records[records.index(held[-1]) + 1 :]
        signs = ((r.step, f.time) for r in later for f, then in r.frames if then.refutes(fact))
        step, time = next(signs, (records[-1].step, None))
        text = f"after {held[-1].step} {past(fact)}, but in the end {problem}"
        return finding(Cause.OTHER, step, text, fact.things, time=time)
    for record in records:
        if any(record.after.all_hold(rule.when) for rule in timeline.domain.rules_giving(fact)):
            text = f"{record.step} did not have its effect: {problem}"
            return finding(
                Cause.NO_EFFECT, record.step, text, (*record.step.mentions, fact.subject)
            )
    if recovery.faults:
        return explain_fault(recovery.faults[0], timeline)
    text = f"every step seems to have worked, and yet {problem}"
    return replace(finding(Cause.OTHER, records[-1].step, text, fact.things), lacks_cause=True)
