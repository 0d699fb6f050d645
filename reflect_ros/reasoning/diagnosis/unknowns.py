"""Why there is no verdict, and what would settle it. Every `unknown` is worded here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from reflect_ros.model.scene import Predicate, SceneGraph
from reflect_ros.model.sense_fault import SenseFault
from reflect_ros.model.summary import clock
from reflect_ros.reasoning.diagnosis.finding import past
from reflect_ros.reasoning.domain.facts import HELD, Fact, listed, sentence, the
from reflect_ros.reasoning.replay.grounded_task import Episode, Step
from reflect_ros.reasoning.replay.timeline import Timeline
from reflect_ros.reasoning.replay.visibility import is_blind

Question = Fact | str | Step
"""Whether a fact holds, a clause of the goal that is not a fact does, or a step worked."""

MOST_DOUBTS = 3


@dataclass(frozen=True)
class Doubt:
    gap: str
    """What is missing from the evidence."""
    remedy: str
    """What would settle it."""

    def __post_init__(self) -> None:
        if not (self.gap.strip() and self.remedy.strip()):
            raise ValueError("a doubt says what is missing, and what would settle it")

    def __str__(self) -> str:
        return sentence(f"{self.gap.rstrip('.')}; {self.remedy[:1].lower()}{self.remedy[1:]}")


@dataclass(frozen=True)
class Undecided:
    """The grounds of an `unknown`."""

    opening: str
    doubts: tuple[Doubt, ...]

    def __post_init__(self) -> None:
        if not self.doubts:
            raise ValueError("an unknown says what would settle it")

    def __str__(self) -> str:
        return " ".join((sentence(self.opening), *map(str, self.doubts)))


def undecided(opening: str, questions: Sequence[Question], timeline: Timeline) -> Undecided:
    """A sense at fault comes first: what it missed needs no other explanation."""
    summary = timeline.episode.summary
    faults = [_of_sense(fault, summary.stamp) for fault in summary.sense_faults]
    if is_blind(summary.final_scene) and any(fault.blinds for fault in summary.sense_faults):
        questions = [question for question in questions if isinstance(question, str)]
    found = [doubt for question in questions for doubt in _of_question(question, timeline)]
    if not (faults or found):
        found = [Doubt("the task has no goal and no step with an effect", "give it a `success`")]
    return Undecided(opening, (*dict.fromkeys(faults), *[*dict.fromkeys(found)][:MOST_DOUBTS]))


def unwatched(reason: str) -> Undecided:
    doubt = Doubt("what it went on to do is not known", "run it again with no other task open")
    return Undecided(reason, (doubt,))


def never_seen(names: Iterable[str], timeline: Timeline) -> Iterator[Doubt]:
    known, is_told = timeline.domain.names.seen, timeline.episode.is_told
    for name in (name for name in dict.fromkeys(names) if name not in known):
        if is_told:
            yield Doubt(f"no caption shows {the(name)}", "add one that does, under that name")
        else:
            remedy = "if it is in view, teach it (reflect teach) or describe it under `objects`"
            yield Doubt(f"{the(name)} was never detected", remedy)


def _of_sense(fault: SenseFault, start: float) -> Doubt:
    since = clock(max(fault.stamp - start, 0.0))
    return Doubt(f"the {fault.sense} does not count from {since}. {fault.cause}", fault.fix)


def _of_question(question: Question, timeline: Timeline) -> Iterator[Doubt]:
    if isinstance(question, Fact):
        yield from _of_fact(question, timeline)
    elif isinstance(question, str):
        remedy = "reword it as where things are and what state they are in"
        yield Doubt(f'"{question}" was not understood', remedy)
    elif not question.subgoal.action:
        yield Doubt("the task has no goal and no steps", "give it a `success`")
    elif question.operator:
        remedy = "the verdict on the whole task, which goes by its goal, will tell"
        yield Doubt(f"{question} changes nothing that can be seen", remedy)
    else:
        remedy = "reword it, or add its wording and effects to reasoning.library"
        yield Doubt(f"the skill library has no skill for {question}", remedy)


def _of_fact(fact: Fact, timeline: Timeline) -> Iterator[Doubt]:
    episode = timeline.episode
    if not episode.domain.names.seen:
        remedy = "check that the camera is recorded and has the task in view (reflect doctor)"
        yield Doubt("nothing was seen at any time", _caption_for(fact, timeline) or remedy)
    elif absent := list(never_seen(fact.things, timeline)):
        yield from absent
    elif remedy := _caption_for(fact, timeline):
        subject = the(fact.subject) if fact.things else "the gripper"
        yield Doubt(f"the captions do not say how {subject} ended up", remedy)
    elif (final := episode.summary.final_scene) is None or is_blind(final):
        remedy = "keep the camera running, with the scene lit and in view, until after it"
        yield Doubt("the end was not seen", remedy)
    else:
        yield _of_sight(fact, final, episode)


def _caption_for(fact: Fact, timeline: Timeline) -> str:
    return f"add a last caption that says whether {fact}" if timeline.episode.is_told else ""


def _of_sight(fact: Fact, final: SceneGraph, episode: Episode) -> Doubt:
    """The camera was working at the end, and knows the fact's objects."""
    view = episode.observer.view(final)
    if hidden := [name for name in fact.things if name not in view.visible]:
        since = clock(max(map(episode.visibility.hidden_since, hidden)))
        verb = "were" if hidden[1:] else "was"
        gap = f"{listed(map(the, hidden))} {verb} hidden or out of view from {since} on"
        covers = [
            f for f in view.facts if f.predicate == Predicate.OCCLUDING and f.object in hidden
        ]
        gap += f", and {past(covers[0])}" if covers else ""
        return Doubt(gap, f"give the camera a clear view of {the(fact.things[-1])} and look again")
    if fact.predicate == HELD:
        remedy = "record its joint (robot.gripper_joint), or lift the load in the camera's view"
        return Doubt("what the gripper holds is not known", remedy)
    if fact.is_state:
        remedy = "teach its states (reflect teach), and keep the arm clear of it at the end"
        return Doubt(f"the state of {the(fact.subject)} could not be read", remedy)
    gap = f"where {the(fact.subject)} is in relation to {the(fact.object)} could not be made out"
    return Doubt(gap, "move the arm clear of both before the end, or the camera closer")
