"""What is to blame when no step is known to have failed, and yet the goal is not known to hold."""

from collections.abc import Sequence
from dataclasses import replace

from reflect_ros.model.diagnosis import Cause
from reflect_ros.reasoning.diagnosis.execution_faults import explain_fault
from reflect_ros.reasoning.diagnosis.finding import Finding, actual, finding, past
from reflect_ros.reasoning.diagnosis.plan_faults import PlanAnalysis
from reflect_ros.reasoning.diagnosis.recovery import Recovery
from reflect_ros.reasoning.domain.beliefs import PLACE, World
from reflect_ros.reasoning.domain.error_codes import NO_SIGHT, STOPS
from reflect_ros.reasoning.domain.facts import HELD, PLACES, Fact, listed
from reflect_ros.reasoning.replay.grounded_task import Step
from reflect_ros.reasoning.replay.timeline import Break, Fault, Timeline
from reflect_ros.reasoning.replay.visibility import is_blind


def blame_outcome(timeline: Timeline, world: World, unmet: Sequence[Fact]) -> Finding | None:
    episode = timeline.episode
    summary, last = episode.summary, episode.steps[-1]
    refuted = [fact for fact in unmet if world.refutes(fact)]
    state = listed(actual(world, fact) for fact in refuted)
    if summary.error_code == NO_SIGHT and (is_blind(summary.final_scene) or not refuted):
        return None
    if (error := summary.error or summary.error_code) and unmet:
        cause = Cause.SAFETY_STOP if summary.error_code in STOPS else Cause.OTHER
        text = f"the task was given up before its goal was met: {error}"
        return finding(cause, last, text, (), time=summary.duration)
    if last.is_request:
        text = f"a person was asked to help, and the task is not finished yet: {state}"
        return finding(Cause.OTHER, last, text, refuted[0].things) if refuted else None
    if episode.is_cut_off:  # Only a step that ran can be at fault, and only in a known plan.
        found = _blame_plan(timeline, world, unmet) if episode.unrun else None
        return found if found and found.failure.step <= last.number else None

    if found := _blame_unread(timeline, world, refuted) or _blame_plan(timeline, world, unmet):
        return _no_later_than(last, found)
    if refuted and episode.unrun:
        text = f"the robot stopped before {episode.unrun[0]}, so {state}"
        return finding(Cause.OTHER, last, text, refuted[0].things[:1])
    return _blame_nature(timeline, world, refuted[0]) if refuted else None


def _no_later_than(last: Step, found: Finding) -> Finding:
    if found.failure.step <= last.number:
        return found
    return replace(found, failure=replace(found.failure, step=last.number, time=last.subgoal.end))


def _blame_unread(timeline: Timeline, world: World, refuted: Sequence[Fact]) -> Finding | None:
    for fact in refuted:
        if step := _unread_step_for(fact, timeline):
            after = timeline.records[step].after
            shown = after if after.refutes(fact) else world
            fault = Fault(Break.FAILED, step, step.subgoal.end, (fact,), shown)
            return explain_fault(fault, timeline)
    return None


def _blame_plan(timeline: Timeline, world: World, unmet: Sequence[Fact]) -> Finding | None:
    """A step that is not understood may have seen to whatever is not seen to be false."""
    is_read = all(step.operator for step in (*timeline.episode.steps, *timeline.episode.unrun))
    owed = [f for f in unmet if world.refutes(f) or (is_read and _is_real(f, timeline))]
    return PlanAnalysis(timeline).unreached(owed, world) if owed else None


def _is_real(fact: Fact, timeline: Timeline) -> bool:
    """A phrase that only the goal has may be a misreading, or another word for a known object."""
    episode, names = timeline.episode, timeline.domain.names
    planned = {arg for operator in episode.operators for arg in operator.call.args}
    seen = (slot[0] for slot in timeline.world.beliefs)
    if fact.is_relation and names.is_a(fact.subject, "fixed"):
        return False
    if fact.subject not in names.seen and episode.visibility.loads - planned:
        return False  # What the robot carried may be this, under another name.
    if fact.is_relation and fact.object not in {*planned, *names.seen}:
        ends = timeline.world.at((fact.subject, PLACE))
        if any(end.is_relation and names.may_be_alike(end.object, fact.object) for end in ends):
            return False
    kinds = (names.library.kinds[kind] for kind in names.kinds(fact.subject))
    if any(kind.vague or kind.states for kind in kinds) or fact.subject in {*planned, *seen}:
        return True
    # It is no other word for what the plan puts there, if the goal names all of that as well.
    effects = (effect for operator in episode.operators for effect in operator.effects)
    brought = {effect for effect in effects if fact.is_relation and effect[1:] == fact[1:]}
    return bool(brought) and brought <= {*episode.goal_in(timeline.world)}


def _unread_step_for(fact: Fact, timeline: Timeline) -> Step | None:
    """The last step that is not understood and that seems meant to make a fact true."""
    episode = timeline.episode
    slot = timeline.world.slot(fact)
    is_skilled = any(timeline.domain.achievers(fact, timeline.domain.library.skills))
    for step in reversed(episode.steps):
        if step.number < episode.summary.first_step:
            break
        if slot in map(timeline.world.slot, step.effects):
            break
        if step.operator:
            continue
        is_about_it = {*fact.things} <= {*step.mentions} or not step.subgoal.action
        if is_about_it or not (is_skilled or fact.predicate in (*PLACES, HELD) or step.mentions):
            return step
    return None


def _blame_nature(timeline: Timeline, world: World, fact: Fact) -> Finding:
    """The plan was right and its steps worked, but what should have followed did not."""
    records, recovery = list(timeline.records.values()), Recovery(timeline)
    if drop := recovery.lucky_drop(fact.subject, records[-1].step):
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
        if any(record.after.all_hold(law.when) for law in timeline.domain.laws_giving(fact)):
            text = f"{record.step} did not have its effect: {problem}"
            return finding(
                Cause.NO_EFFECT, record.step, text, (*record.step.mentions, fact.subject)
            )
    if recovery.faults:
        return explain_fault(recovery.faults[0], timeline)
    text = f"every step seems to have worked, and yet {problem}"
    return replace(finding(Cause.OTHER, records[-1].step, text, fact.things), is_open=True)
