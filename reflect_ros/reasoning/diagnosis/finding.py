"""A failure with its evidence and the rules' explanation, before the LLM rewords it."""

from dataclasses import dataclass

from reflect_ros.model.diagnosis import Cause, Evidence, Failure, FailureKind
from reflect_ros.reasoning.domain import GRIPPER_EMPTY, BeliefState, Fact, listed, sentence, the
from reflect_ros.reasoning.replay import GroundedStep

PLANNING_CAUSES = (Cause.MISSING_STEP, Cause.WRONG_ORDER, Cause.WRONG_STEP, Cause.AMBIGUOUS_STEP)
THEN = " … "


@dataclass(frozen=True)
class Finding:
    failure: Failure
    explanation: str
    evidence: tuple[Evidence, ...] = ()
    key_words: tuple[str, ...] = ()
    """Words that the LLM's rewording must keep, besides the culprits. See `in_order`."""
    lacks_cause: bool = False
    """The rules found no cause, and the LLM may name one."""


def finding(
    cause: Cause,
    step: GroundedStep,
    explanation: str,
    culprits: tuple[str, ...],
    evidence: tuple[Evidence, ...] = (),
    key_words: tuple[str, ...] = (),
    time: float | None = None,
) -> Finding:
    """Without a `time`, the failure is placed at the step's end."""
    when = step.subgoal.end if time is None else time
    failure = Failure(kind_of(cause), cause, step.number, when, tuple(dict.fromkeys(culprits)))
    return Finding(failure, sentence(explanation), evidence, key_words)


def in_order(*words: str) -> str:
    """Key words whose order carries the meaning, as in "bowl … instead of … mug"."""
    return THEN.join(words)


def kind_of(cause: Cause) -> FailureKind:
    return FailureKind.PLANNING if cause in PLANNING_CAUSES else FailureKind.EXECUTION


def actual(world: BeliefState, fact: Fact) -> str:
    """Words what holds instead of a fact: "the mug is on top of the table, not inside the sink"."""
    known = world.at(world.slot(fact))
    if known == [GRIPPER_EMPTY]:
        return "the gripper is empty"
    if not known or (fact.is_relation and fact.subject != known[0].subject):
        return str(~fact)
    if fact.is_relation and not fact.negated:
        return f"{known[0]}, not {fact.predicate} {the(fact.object)}"
    return listed(known)


def evidence_for(world: BeliefState, *facts: Fact) -> tuple[Evidence, ...]:
    """Words what is believed about each fact, whether it holds or not, with the belief's time."""
    found = []
    for fact in facts:
        belief = world.belief(fact)
        if belief and (world.is_seen(fact) or world.names.seen.issuperset(fact.things)):
            text = str(fact) if world.truth(fact) else actual(world, fact)
            if not belief.seen:
                text += ", if the steps that were not seen worked"
            found.append(Evidence(max(belief.time, 0.0), sentence(text)))
    return tuple(dict.fromkeys(found))


def past(text: object) -> str:
    return str(text).replace(" is ", " was ")
