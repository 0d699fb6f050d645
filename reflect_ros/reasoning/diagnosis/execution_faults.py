"""Finds the cause of a step's fault, such as `dropped` or `blocked`, and words it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from reflect_ros.model.diagnosis import Cause, Evidence
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.scene import UNKNOWN_OBJECT, UPSIDE_DOWN, SceneGraph
from reflect_ros.model.summary import clock
from reflect_ros.reasoning.diagnosis.finding import (
    Finding,
    actual,
    evidence_for,
    finding,
    in_order,
    past,
)
from reflect_ros.reasoning.diagnosis.plan_faults import PlanAnalysis
from reflect_ros.reasoning.domain import (
    AT,
    CLOSED,
    HELD,
    NOT_ALLOWED,
    PLACE,
    PLACES,
    REFUSALS,
    STOPS,
    Fact,
    Obstacle,
    listed,
    sentence,
    the,
)
from reflect_ros.reasoning.replay import (
    STOP_EVENTS,
    FaultKind,
    GroundedStep,
    StepFault,
    Timeline,
    is_on_floor,
)

_EVENTS = {
    Event.EMPTY_GRASP: "The fingers closed on nothing.",
    Event.SLIP: "The fingers closed fully with no command to release.",
    Event.RELEASE: "The fingers opened.",
    Event.CONTACT: "The tool met a sudden force.",
    Event.PROTECTIVE_STOP: "The robot made a protective stop.",
    Event.EMERGENCY_STOP: "The robot made an emergency stop.",
    Event.COLLISION: "The robot collided with something.",
}


def explain_fault(fault: StepFault, timeline: Timeline) -> Finding:
    """The first cause that fits the fault, with its evidence."""
    analysis = _FaultAnalysis(fault, timeline)
    found = next(filter(None, analysis.candidates()))
    evidence = (*found.evidence, *evidence_for(fault.world, *fault.wanted), *analysis.signals())
    return replace(found, evidence=evidence)


def is_ambiguous(step: GroundedStep, timeline: Timeline) -> bool:
    """Whether a step has a vague phrase. If the goal uses it too, any matching object will do."""
    words = timeline.domain.names.words
    loose = map(words, ("", *timeline.grounded.stated.phrases))
    return bool(step.effects) and words(step.vague) not in loose


class _FaultAnalysis:
    def __init__(self, fault: StepFault, timeline: Timeline) -> None:
        self.fault, self.timeline = fault, timeline
        self.step, self.world = fault.step, fault.world
        self.record = timeline.records[fault.step]
        self.names, self.visibility = timeline.domain.names, timeline.grounded.visibility
        unmet = (fact for fact in fault.wanted if not fault.world.truth(fact))
        self.fact = next(unmet, None)
        self.error = self.step.subgoal.error or self.step.subgoal.error_code
        self.during = f"during {self.step}" if self.step.subgoal.action else "during the task"
        self.obstacles = [o for o in self.record.obstacles(self.world) if not self._is_harmless(o)]
        self.obstacles += self._closed_containers()

    def candidates(self) -> Iterator[Finding | None]:
        """Tries each cause, in order of priority. None means that one does not fit."""
        if self.fault.kind is FaultKind.UNDONE:
            yield self._undone()
        if self.fault.kind is FaultKind.FAILED and self.step.subgoal.error_code in NOT_ALLOWED:
            yield self._given_up()
        if is_ambiguous(self.step, self.timeline):
            yield self._ambiguous()
        if self.fault.kind is FaultKind.STOPPED:
            yield self._stopped()
        if self.fault.kind is FaultKind.LOST:
            yield self._dropped(self.fault.wanted[0].subject, self.fault.time)
        if self.fact:
            yield self._dropped_on_the_way(self.fact)
            yield self._wrong_object(self.fact)
            yield self._wrong_place(self.fact)
        plan = PlanAnalysis(self.timeline)
        yield from (plan.blame_precondition(self.step, o, self.world) for o in self.obstacles)
        yield self._obstructed()
        if self.fact is None or (self.error and not self.world.refutes(self.fact)):
            yield self._given_up()
        else:
            yield self._misplaced(self.fact)
            yield self._no_effect(self.fact)

    def signals(self) -> Iterator[Evidence]:
        """The step's robot events, sounds and reported error."""
        for frame, _ in self.record.frames:
            yield from (Evidence(frame.time, _EVENTS[e]) for e in frame.events if e in _EVENTS)
            if frame.sounds:
                yield Evidence(frame.time, sentence(f"heard: {listed(frame.sounds)}"))
        if error := self.error:
            yield Evidence(self.step.subgoal.end, sentence(f"the robot reported: {error}"))

    def _closed_containers(self) -> list[Obstacle]:
        """Presumes that an unlocated object is in the closed container that the robot went to."""
        steps = self.timeline.grounded.steps
        moves = takewhile(lambda step: not step.effects, reversed(steps[: steps.index(self.step)]))
        visited = [name for step in moves for name in step.mentions]
        if (
            not self.fact
            or self.fact.predicate != HELD
            or self.world.at((self.fact.subject, PLACE))
        ):
            return []
        return [
            Obstacle((shut,)) for name in visited if self.world.shows(shut := Fact(name, CLOSED))
        ]

    def _is_harmless(self, obstacle: Obstacle) -> bool:
        """Whether an obstacle is no cause: the place has room, or the task wants it there."""
        key_fact, grounded = obstacle.key_fact, self.timeline.grounded
        if obstacle.cause is Cause.OCCUPIED and self.names.is_a(key_fact.object, "roomy"):
            return True
        if obstacle.live_only and grounded.from_captions:
            return True
        if not obstacle.unless_intended:
            return False
        intended = [fact for goal in grounded.goals for fact in goal]
        if not self.names.is_a(key_fact.object, "single"):
            intended += (fact for operator in grounded.operators for fact in operator.effects)
        return any(fact.is_relation and fact.things == key_fact.things for fact in intended)

    def _ambiguous(self) -> Finding:
        meanings = self.names.meanings(self.step.vague)
        text = f"{self.step} does not say which {self.step.vague} it means, and it failed"
        if len(meanings) > 1:
            text += f": it could be {' or '.join(map(the, meanings))}"
        return finding(Cause.AMBIGUOUS_STEP, self.step, text, (self.step.vague,))

    def _stopped(self) -> Finding:
        events = [event for frame, _ in self.record.frames for event in frame.events]
        reported = (event.replace("_", " ") for event in STOP_EVENTS if event in events)
        stop = next(reported, STOPS.get(self.step.subgoal.error_code, "safety stop"))
        article = "an" if stop.startswith("e") else "a"
        text = f"{article} {stop} halted the robot at {clock(self.fault.time)}, {self.during}"
        blockers = [o.key_fact for o in self.obstacles if o.cause and o.key_fact.is_relation]
        if blockers:
            text += f", while {past(blockers[0])}"
        culprits = tuple(fact.subject for fact in blockers[:1])
        return finding(Cause.SAFETY_STOP, self.step, text, culprits, (), (stop,), self.fault.time)

    def _dropped(self, load: str, time: float) -> Finding:
        what = the(load) if load in self.names.seen else f"what it took for {the(load)}"
        text = f"the robot dropped {what} at {clock(time)}, {self.during}"
        for world in (self.world, self.record.after):
            if places := [fact for fact in world.at((load, PLACE)) if fact.predicate != HELD]:
                text += f", and it ended up {places[0].predicate} {the(places[0].object)}"
                break
        return finding(Cause.DROPPED, self.step, text, (load,), time=time)

    def _dropped_on_the_way(self, fact: Fact) -> Finding | None:
        """Infers a drop with no slip event, from its sound, landing place or early time."""
        separation = self.record.separation(fact.subject)
        if separation is None or self.world.held:
            return None
        places = [place.object for place in self.world.at((fact.subject, PLACE))]
        on_floor = is_on_floor(fact.subject, self.world, self.names)
        too_early = self.step.operator is not None and separation.time < self.step.subgoal.end
        at_target = fact.object in places or (self.obstacles and not too_early)
        fell = (too_early or self.record.fall_was_heard) and not at_target
        if on_floor or fact.predicate == HELD or (fell and self._is_unreleased(separation.time)):
            return self._dropped(fact.subject, separation.time)
        return None

    def _is_unreleased(self, time: float) -> bool:
        """Whether the gripper's signal was working and reported no release."""
        return self.visibility.gripper_reports(time) and not self.record.first(Event.RELEASE)

    def _wrong_object(self, fact: Fact) -> Finding | None:
        for frame, world in (*self.record.frames, (self.record.frames[-1][0], self.world)):
            if fact.is_state:
                rivals = (fact._replace(subject=name) for name in self.names.objects)
                wrong = [r for r in rivals if world.shows(r) and self._is_new(r, fact)]
            else:
                is_new = world.held not in ("", fact.subject, self.record.before.held)
                held = Fact(world.held, HELD)
                wrong = [held] * (is_new and world.held == self.world.held and world.shows(held))
                wrong = wrong or self._moved_instead(fact)
            if wrong and self._is_distinct(fact, wrong[0].subject):
                other = wrong[0].subject
                done = "took" if not fact.is_state else fact.predicate.replace("open", "opened")
                name = "an unknown object" if other == UNKNOWN_OBJECT else the(other)
                text = f"the robot {done} {name} instead of {the(fact.subject)} {self.during}"
                evidence = evidence_for(world, wrong[0])
                culprits = (other, fact.subject)
                time = frame.time if world.shows(wrong[0]) else None
                key_phrase = (in_order(other, "instead of", fact.subject),)
                return finding(
                    Cause.WRONG_OBJECT, self.step, text, culprits, evidence, key_phrase, time
                )
        return None

    def _is_distinct(self, fact: Fact, other: str) -> bool:
        """Whether the intended object was seen elsewhere, so that `other` is not it misnamed."""
        return self.visibility.are_distinct(fact.subject, other, self.step.subgoal.start)

    def _wrong_place(self, fact: Fact) -> Finding | None:
        """A load centred in or on another object was aimed at it, so the cause is wrong_object."""
        scene, load = self.step.subgoal.scene, fact.subject
        for place in self.world.at((load, PLACE)) if self.record.separation(load) else ():
            other = place.object
            is_alike = place.predicate == fact.predicate and not self.names.is_a(other, "surface")
            is_at_target = self.world.truth(Fact(other, AT, fact.object))
            is_other = self.visibility.are_distinct(fact.object, other, self.step.subgoal.start)
            is_aimed = scene is not None and _is_centred(scene, load, other)
            if is_alike and is_other and is_aimed and not is_at_target:
                text = (
                    f"the robot put {the(load)} {fact.predicate} {the(other)} "
                    f"instead of {the(fact.object)} {self.during}"
                )
                culprits, time = (other, fact.object), self._release_time()
                key_phrase = (in_order(other, "instead of", fact.object),)
                return finding(Cause.WRONG_OBJECT, self.step, text, culprits, (), key_phrase, time)
        return None

    def _is_new(self, rival: Fact, fact: Fact) -> bool:
        before = self.record.before.truth(rival)
        is_alike = self.names.noun(rival.subject) == self.names.noun(fact.subject)
        is_default = self.world.library.is_default(rival)
        return rival != fact and (
            before is False or (before is None and is_alike and not is_default)
        )

    def _moved_instead(self, fact: Fact) -> list[Fact]:
        """Other objects that arrived at the target, if the right one was not seen to be held."""
        before, held = self.record.before, Fact(fact.subject, HELD)
        if fact.predicate not in PLACES or before.shows(held):
            return []
        rivals = (fact._replace(subject=name) for name in self.names.objects if name != before.held)
        return [rival for rival in rivals if self.world.shows(rival) and before.refutes(rival)]

    def _obstructed(self) -> Finding | None:
        failed = f"{self.step} failed"
        for cause, codes in REFUSALS.items():
            if found := [o.key_fact for o in self.obstacles if o.cause is cause]:
                verb = "was" if cause is Cause.BLOCKED else "was already"
                role = "in the way" if cause is Cause.BLOCKED else "taking up the place"
                text = f"{failed} because {listed(fact.worded(verb) for fact in found)}, {role}"
                culprits = tuple(fact.subject for fact in found)
                evidence = evidence_for(self.world, *found)
                return finding(
                    cause, self.step, text, culprits, evidence, time=self._release_time()
                )
            if self.step.subgoal.error_code in codes:
                others = (
                    n for n in self.names.mentioned(self.error) if n not in self.step.mentions
                )
                return finding(cause, self.step, f"{failed}: {self.error}", tuple(others))
        return None

    def _misplaced(self, fact: Fact) -> Finding | None:
        place = fact.subject, PLACE
        earlier = (self.record.before, *(world for _, world in self.record.frames[:-1]))
        origin = next(filter(None, (world.at(place) for world in earlier)), None)
        has_moved = self.record.separation(fact.subject) or origin != self.world.at(place)
        has_moved = has_moved or self._is_displaced(fact.subject)
        if not fact.is_relation or self.world.held == fact.subject or not has_moved:
            return None
        done = "let go of" if self.visibility.gripper_reports(self.fault.time) else "moved"
        text = f"the robot {done} {the(fact.subject)} {self.during}, but "
        text += actual(self.world, fact) + self._because()
        key_words = (
            fact.predicate,
            *(known.predicate for known in self.world.at(place)[:1]),
            *self._upside_down(),
        )
        evidence = evidence_for(self.world, *(obstacle.key_fact for obstacle in self.obstacles))
        time = self._release_time()
        return finding(Cause.MISPLACED, self.step, text, fact.things, evidence, key_words, time)

    def _is_displaced(self, name: str) -> bool:
        """Whether it moved by more than its size in the step. This needs no gripper signal."""
        found = (frame.scene.find(name) for frame, _ in self.record.frames if frame.scene)
        seen = [thing for thing in found if thing and thing.seen and thing.center and thing.size]
        return bool(seen) and math.dist(seen[0].center, seen[-1].center) > max(seen[0].size)

    def _release_time(self) -> float | None:
        """When the load was let go, if it was."""
        frames = [frame for frame, _ in self.record.frames if Event.RELEASE in frame.events]
        separation = self.record.separation(self.fact.subject) if self.fact else None
        sign = frames[-1] if frames else separation
        return sign.time if sign else None

    def _given_up(self) -> Finding:
        subject = self.step if self.step.subgoal.action else "the task"
        text = f"{subject} was given up: {self.error or 'it was not finished'}"
        return finding(Cause.OTHER, self.step, text, ())

    def _no_effect(self, fact: Fact) -> Finding:
        outcome = actual(self.world, fact).replace(" is ", " is still ", 1)
        if fact.predicate == HELD and fact.things:
            outcome = f"{the(fact.subject)} was not picked up"
        subject = self.step if self.step.subgoal.action else "the robot's work"
        text = f"{subject} had no effect: {outcome}{self._because()}"
        return finding(Cause.NO_EFFECT, self.step, text, fact.things[:1], (), self._upside_down())

    def _because(self) -> str:
        reasons = [obstacle.key_fact for obstacle in self.obstacles if obstacle.cause]
        return f", because {listed(reasons)}" if reasons else ""

    def _upside_down(self) -> tuple[str, ...]:
        return tuple({obstacle.key_fact.predicate for obstacle in self.obstacles} & {UPSIDE_DOWN})

    def _undone(self) -> Finding:
        fact = self.fault.wanted[0]
        time = self._last_heard(fact.subject) or self.fault.time
        text = f"{self.step} worked, but by {clock(time)} {past(actual(self.world, fact))}"
        cause = Cause.MISPLACED if fact.is_relation else Cause.OTHER
        return finding(cause, self.step, text, fact.things, time=time)

    def _last_heard(self, name: str) -> float | None:
        """When a sound last named the object outside its own steps. It dates a hidden change."""
        noun, onset = self.names.noun(name), None
        sounds: tuple[str, ...] = ()
        for step, record in self.timeline.records.items():
            is_idle = noun not in map(self.names.noun, step.mentions)
            for frame, _ in record.frames:
                is_named = any(noun in sound.split() for sound in {*frame.sounds} - {*sounds})
                if is_idle and is_named and self.step.subgoal.end < frame.time <= self.fault.time:
                    onset = frame.time
                sounds = frame.sounds
        return onset


def _is_centred(scene: SceneGraph, load: str, support: str) -> bool:
    """Whether a load lies within the middle half of what supports it."""
    upper, lower = scene.find(load), scene.find(support)
    if not (upper and lower and upper.center and lower.center):
        return False
    return math.dist(upper.center[:2], lower.center[:2]) < min(lower.size[:2]) / 4
