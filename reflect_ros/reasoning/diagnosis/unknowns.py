"""Words every `unknown` verdict: which evidence is missing, and how the user can supply it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from reflect_ros.model.scene import Predicate, SceneGraph
from reflect_ros.model.sense_fault import SenseFault
from reflect_ros.model.summary import clock
from reflect_ros.reasoning.diagnosis.finding import past
from reflect_ros.reasoning.domain import HELD, Fact, listed, sentence, the
from reflect_ros.reasoning.replay import GroundedStep, GroundedTask, Timeline, is_blind

Question = Fact | str | GroundedStep
"""Something undecided: a fact, an unparsed clause of the goal, or whether a step worked."""

MAX_GAPS = 3


@dataclass(frozen=True)
class EvidenceGap:
    missing: str
    """What is missing from the evidence."""
    remedy: str
    """What would settle it."""

    def __post_init__(self) -> None:
        if not (self.missing.strip() and self.remedy.strip()):
            raise ValueError("a gap in the evidence says what is missing, and what would settle it")

    def __str__(self) -> str:
        return sentence(f"{self.missing.rstrip('.')}; {self.remedy[:1].lower()}{self.remedy[1:]}")


@dataclass(frozen=True)
class Undecided:
    """The explanation of an `unknown` verdict."""

    opening: str
    gaps: tuple[EvidenceGap, ...]

    def __post_init__(self) -> None:
        if not self.gaps:
            raise ValueError("an unknown says what would settle it")

    def __str__(self) -> str:
        return " ".join((sentence(self.opening), *map(str, self.gaps)))


def undecided(opening: str, questions: Sequence[Question], timeline: Timeline) -> Undecided:
    """Lists sensor faults first, and omits the gaps that a blind camera already explains."""
    summary = timeline.grounded.summary
    faults = [_of_sense(fault, summary.stamp) for fault in summary.sense_faults]
    if is_blind(summary.final_scene) and any(fault.blinds for fault in summary.sense_faults):
        questions = [question for question in questions if isinstance(question, str)]
    found = [gap for question in questions for gap in _of_question(question, timeline)]
    if not (faults or found):
        found = [
            EvidenceGap("the task has no goal and no step with an effect", "give it a `success`")
        ]
    return Undecided(opening, (*dict.fromkeys(faults), *[*dict.fromkeys(found)][:MAX_GAPS]))


def unwatched(reason: str) -> Undecided:
    """For a task that stopped being observed because another one started."""
    gap = EvidenceGap("what it went on to do is not known", "run it again with no other task open")
    return Undecided(reason, (gap,))


def never_seen(names: Iterable[str], timeline: Timeline) -> Iterator[EvidenceGap]:
    known, from_captions = timeline.domain.names.seen, timeline.grounded.from_captions
    for name in (name for name in dict.fromkeys(names) if name not in known):
        if from_captions:
            yield EvidenceGap(f"no caption shows {the(name)}", "add one that does, under that name")
        else:
            remedy = "if it is in view, teach it (reflect teach) or describe it under `objects`"
            yield EvidenceGap(f"{the(name)} was never detected", remedy)


def _of_sense(fault: SenseFault, start: float) -> EvidenceGap:
    since = clock(max(fault.stamp - start, 0.0))
    return EvidenceGap(f"the {fault.sense} does not count from {since}. {fault.cause}", fault.fix)


def _of_question(question: Question, timeline: Timeline) -> Iterator[EvidenceGap]:
    if isinstance(question, Fact):
        yield from _of_fact(question, timeline)
    elif isinstance(question, str):
        remedy = "reword it as where things are and what state they are in"
        yield EvidenceGap(f'"{question}" was not understood', remedy)
    elif not question.subgoal.action:
        yield EvidenceGap("the task has no goal and no steps", "give it a `success`")
    elif question.operator:
        remedy = "the verdict on the whole task, which goes by its goal, will tell"
        yield EvidenceGap(f"{question} changes nothing that can be seen", remedy)
    else:
        remedy = "reword it, or add its wording and effects to reasoning.library"
        yield EvidenceGap(f"the skill library has no skill for {question}", remedy)


def _of_fact(fact: Fact, timeline: Timeline) -> Iterator[EvidenceGap]:
    grounded = timeline.grounded
    if not grounded.domain.names.seen:
        remedy = "check that the camera is recorded and has the task in view (reflect doctor)"
        yield EvidenceGap("nothing was seen at any time", _caption_for(fact, timeline) or remedy)
    elif absent := list(never_seen(fact.things, timeline)):
        yield from absent
    elif remedy := _caption_for(fact, timeline):
        subject = the(fact.subject) if fact.things else "the gripper"
        yield EvidenceGap(f"the captions do not say how {subject} ended up", remedy)
    elif (final := grounded.summary.final_scene) is None or is_blind(final):
        remedy = "keep the camera running, with the scene lit and in view, until after it"
        yield EvidenceGap("the end was not seen", remedy)
    else:
        yield _of_final_scene(fact, final, grounded)


def _caption_for(fact: Fact, timeline: Timeline) -> str:
    return f"add a last caption that says whether {fact}" if timeline.grounded.from_captions else ""


def _of_final_scene(fact: Fact, final: SceneGraph, grounded: GroundedTask) -> EvidenceGap:
    """The gap when the camera worked at the end and the fact's objects had been detected."""
    parsed = grounded.observer.parse(final)
    if hidden := [name for name in fact.things if name not in parsed.visible]:
        since = clock(max(map(grounded.visibility.hidden_since, hidden)))
        verb = "were" if hidden[1:] else "was"
        missing = f"{listed(map(the, hidden))} {verb} hidden or out of view from {since} on"
        covers = [
            f for f in parsed.facts if f.predicate == Predicate.OCCLUDING and f.object in hidden
        ]
        missing += f", and {past(covers[0])}" if covers else ""
        return EvidenceGap(
            missing, f"give the camera a clear view of {the(fact.things[-1])} and look again"
        )
    if fact.predicate == HELD:
        remedy = "record its joint (robot.gripper_joint), or lift the load in the camera's view"
        return EvidenceGap("what the gripper holds is not known", remedy)
    if fact.is_state:
        remedy = "teach its states (reflect teach), and keep the arm clear of it at the end"
        return EvidenceGap(f"the state of {the(fact.subject)} could not be read", remedy)
    missing = (
        f"where {the(fact.subject)} is in relation to {the(fact.object)} could not be made out"
    )
    return EvidenceGap(missing, "move the arm clear of both before the end, or the camera closer")
