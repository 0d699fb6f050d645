"""Replays a grounded task, recording the belief state after each step and every fault."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto

from reflect_ros.model.robot import GRIPPER_EVENTS
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.summary import Keyframe
from reflect_ros.reasoning.domain import (
    FILLED,
    GRIPPER,
    GRIPPER_EMPTY,
    HELD,
    PLACE,
    STALE_SCENE,
    STOPS,
    Belief,
    BeliefState,
    Fact,
    Names,
    Obstacle,
    Operator,
    Slot,
)
from reflect_ros.reasoning.replay import disturbance
from reflect_ros.reasoning.replay.grounded_task import GroundedStep, GroundedTask
from reflect_ros.reasoning.replay.observer import heard
from reflect_ros.reasoning.replay.visibility import is_blind_handling

_FALL = re.compile(r"\b(drop|fall|fell|impact|thud|clatter|crash|clang|shatter|bounc|hits)")
STOP_EVENTS = (Event.PROTECTIVE_STOP, Event.EMERGENCY_STOP, Event.COLLISION)
# The timestamp of the one belief that is assumed without evidence: that the gripper starts empty.
_BEFORE_START = -1.0


class FaultKind(Enum):
    FAILED = auto()
    """A step did not have its effect."""
    LOST = auto()
    """The gripper lost its load."""
    STOPPED = auto()
    UNDONE = auto()
    """What a step had achieved was later seen not to hold."""


@dataclass(frozen=True, eq=False)
class StepFault:
    kind: FaultKind
    step: GroundedStep
    time: float
    wanted: tuple[Fact, ...]
    """What should have held."""
    world: BeliefState
    """The belief state when the fault was detected."""


@dataclass
class StepRecord:
    """The belief states before, during and after one step."""

    step: GroundedStep
    before: BeliefState
    after: BeliefState
    frames: list[tuple[Keyframe, BeliefState]] = field(default_factory=list)
    worked: bool | None = None
    """None if the evidence does not say."""

    def first(self, *events: Event) -> Keyframe | None:
        return next((frame for frame, _ in self.frames if {*events} & {*frame.events}), None)

    def separation(self, load: str) -> Keyframe | None:
        """The frame in which the load last left the gripper. None if it ends up held."""
        held, separation = self.before.held == load, None
        for frame, world in self.frames:
            separation = frame if held and world.held != load else separation
            held = world.held == load
        return None if held else separation

    @property
    def fall_was_heard(self) -> bool:
        return any(_FALL.search(sound) for frame, _ in self.frames for sound in frame.sounds)

    def obstacles(self, found: BeliefState) -> list[Obstacle]:
        """The obstacles that held during the step, by `found` or else by the state before it."""
        operator = self.step.operator

        def stood(fact: Fact) -> bool:
            if fact.predicate == HELD:
                during = (world.truth(fact) for _, world in self.frames[:-1])
                return bool(self.before.truth(fact)) and False not in during
            truth = found.truth(fact)
            return bool(self.before.truth(fact) if truth is None else truth)

        return [o for o in (operator.obstacles if operator else ()) if all(map(stood, o.facts))]


class Timeline:
    """The result of the replay: `records` for the steps, `faults`, and the final `world`."""

    def __init__(self, grounded: GroundedTask) -> None:
        self.grounded = grounded
        self.domain, self._observer = grounded.domain, grounded.observer
        empty = Belief(frozenset((GRIPPER_EMPTY,)), time=_BEFORE_START)
        self.world = BeliefState(self.domain.names, {GRIPPER: empty})
        self.initial = self.world.copy()
        """The state before the first step, including what was only observed later."""
        self.records: dict[GroundedStep, StepRecord] = {}
        self.faults: list[StepFault] = []
        self._achieved: dict[
            Fact, tuple[GroundedStep, bool]
        ] = {}  # By which step, and whether seen.
        self._touched: set[Slot] = set()
        self._last_stated: dict[Fact, bool] = {}
        self._stale: dict[Fact, bool] = {}
        self._is_understood = True  # Whether every step so far was grounded.
        self._replay()

    def _replay(self) -> None:
        summary, steps = self.grounded.summary, self.grounded.steps
        frames = defaultdict(list)
        for frame in summary.keyframes:
            frames[frame.step if summary.subgoals else 1].append(frame)
        for frame in frames[0]:
            self._observe(frame, None)
            self.initial = self.world.copy()
        for step in steps:
            end = step.subgoal.end
            self._run(step, [frame for frame in frames[step.number] if frame.time <= end])
            later = [frame for frame in frames[step.number] if frame.time > end]
            if step is steps[-1] and summary.final_scene not in (None, step.subgoal.scene):
                later.append(Keyframe(summary.duration, step.number, "", summary.final_scene))
            for frame in later:
                self._observe(frame, step)
                self._check_earlier_effects(frame, step)
        self._infer_initial_contents()

    def _infer_initial_contents(self) -> None:
        """Adds to the initial state any observed liquid that no step or rule could have added."""
        effects = (fact for operator in self.grounded.operators for fact in operator.effects)
        poured = {fact.subject for fact in effects if fact.predicate == FILLED}
        for slot, belief in self.world.beliefs.items():
            for fact in belief.facts:
                is_content = belief.seen and fact.predicate == FILLED and fact.object
                if is_content and fact.subject not in poured and not self.domain.rules_giving(fact):
                    self.initial.beliefs.setdefault(slot, belief)

    def _run(self, step: GroundedStep, frames: list[Keyframe]) -> None:
        subgoal, operator = step.subgoal, step.operator
        record = self.records[step] = StepRecord(step, self.world.copy(), self.world)
        self._stale = self._last_stated if subgoal.action else {}
        self.domain.apply_rules(self.world, subgoal.start)
        intended = self._intended(step)
        self._touched |= intended
        self._achieved = {
            fact: how
            for fact, how in self._achieved.items()
            if operator and self.world.slot(fact) not in intended
        }
        known_faults = len(self.faults)
        for frame in frames:
            self._observe(frame, step)
            self._check_earlier_effects(frame, step)
            record.frames.append((frame, self.world.copy()))

        end = Keyframe(subgoal.end, step.number, subgoal.action, subgoal.scene)
        if not frames or frames[-1].time < end.time:
            record.frames.append((end, self.world))
        interrupted = any(
            fault.step is step and fault.kind in (FaultKind.LOST, FaultKind.STOPPED)
            for fault in self.faults[known_faults:]
        )
        if operator and not step.is_request:
            self._apply_effects(record, operator, end, interrupted)
        else:
            self._invalidate_after_ungrounded(step)
            self._observe(end, step)
            if not self.grounded.from_captions:
                disturbance.invalidate_after_policy(self.world, step, self.grounded)
                self._stale = self._last_stated
        record.after = self.world.copy()
        record.frames[-1] = (record.frames[-1][0], record.after)
        self._check_earlier_effects(end, step)
        self._conclude(record)

    def _apply_effects(
        self, record: StepRecord, operator: Operator, end: Keyframe, interrupted: bool
    ) -> None:
        """Presumes that the step worked, unless it was seen to fail or cannot have worked."""
        step = record.step
        if not self.grounded.from_captions:
            disturbance.invalidate_after_skill(self.world, record.before, step, self.grounded)
        predicted = self.world.copy()
        self._observe(end, step)
        self.domain.play(predicted, operator, end.time)
        if end.scene:
            self._observer.observe(predicted, end.scene, end.time, self._stale, _reaching_for(step))
        sounds = [sound for frame, _ in record.frames for sound in frame.sounds]
        for fact in operator.effects:
            if predicted.truth(fact) and heard(sounds, fact, self.domain):
                predicted.assume(fact, True, end.time)

        if operator.effects and all(map(predicted.shows, operator.effects)):
            record.worked = True
        elif (
            any(map(predicted.refutes, operator.effects))
            or interrupted
            or self._cannot_have_worked(record)
        ):
            record.worked = False
            return
        self.world = predicted
        self._touched |= predicted.beliefs.keys()
        for rule in self.domain.rules:
            for fact in rule.then:
                unseeable = fact.predicate in self.domain.library.unseeable and predicted.truth(
                    fact
                )
                if unseeable and all(
                    cause.negated or predicted.shows(cause) for cause in rule.when
                ):
                    predicted.assume(fact, True, end.time)

    def _cannot_have_worked(self, record: StepRecord) -> bool:
        grips = [e for frame, _ in record.frames for e in frame.events if e in GRIPPER_EVENTS]
        is_last = self.grounded.visibility.gripper_reports(record.step.subgoal.end)
        if _reaching_for(record.step) and is_last and grips[-1:] == [Event.EMPTY_GRASP]:
            return True
        if not self._is_understood:
            return False  # An ungrounded step may have removed the obstacle.
        gripper = record.before.beliefs.get(GRIPPER)
        is_assumed = gripper is not None and gripper.time == _BEFORE_START
        return any(
            obstacle.certain and not (is_assumed and obstacle.key_fact.predicate == HELD)
            for obstacle in record.obstacles(self.world)
        )

    def _conclude(self, record: StepRecord) -> None:
        step, load = record.step, record.before.held
        # A step that is not in the library may release its load, but a fall is still a fault.
        separation = None if self._is_listed(step) or not load else record.separation(load)
        has_gripper_signal = self.grounded.visibility.gripper_reports(step.subgoal.end)
        has_fallen = (has_gripper_signal and record.fall_was_heard) or is_on_floor(
            load, self.world, self.domain.names
        )
        if separation and has_fallen:
            self._add_fault(FaultKind.LOST, step, separation.time, (Fact(load, HELD),))
        code = step.subgoal.error_code
        if (step.subgoal.error or code) and code != STALE_SCENE and not record.worked:
            record.worked = False
            if code in STOPS:
                self._add_fault(FaultKind.STOPPED, step, step.subgoal.end, step.effects)
        if record.worked is False:
            self._add_fault(FaultKind.FAILED, step, step.subgoal.end, step.effects)
        else:
            self._achieved |= dict.fromkeys(step.effects, (step, bool(record.worked)))

    def _invalidate_after_ungrounded(self, step: GroundedStep) -> None:
        """Drops or downgrades the beliefs that an ungrounded step may have changed."""
        world = self.world
        goal = {fact for facts in self.grounded.goals for fact in facts}
        met = {world.slot(fact) for fact in goal if world.truth(fact)}
        unmet = {world.slot(fact) for fact in goal} - met
        for slot, belief in list(world.beliefs.items()):
            is_involved = slot[0] in step.mentions or not step.mentions
            if slot in met and is_involved and not step.subgoal.scene:
                world.beliefs[slot] = belief._replace(seen=False)
            elif slot in (*unmet, GRIPPER) or (slot not in met and is_involved):
                del world.beliefs[slot]
        self._touched |= unmet
        self._stale = {}
        self._is_understood &= step.is_request

    def _intended(self, step: GroundedStep) -> set[Slot]:
        """The slots that the step is meant to change."""
        slots = {self.world.slot(fact) for fact in step.effects}
        slots |= {(fact.subject, PLACE) for fact in step.effects if fact.predicate == HELD}
        # A skill that is not in the library may use up the load, as capping uses up a cap.
        frees_gripper = (self.world.held, PLACE) in slots or not self._is_listed(step)
        return slots | {GRIPPER} if frees_gripper else slots

    def _is_listed(self, step: GroundedStep) -> bool:
        return step.operator is not None and step.operator.call.skill in self.domain.library.skills

    def _observe(self, frame: Keyframe, step: GroundedStep | None) -> None:
        load = self.world.held or _reaching_for(step)
        if is_blind_handling(frame) and not self.grounded.from_captions:
            disturbance.invalidate_all(self.world)
            if Event.RELEASE in frame.events:
                self.world.assume(GRIPPER_EMPTY, True, frame.time)
        if step and Event.SLIP in frame.events and load:
            self.world.assume(GRIPPER_EMPTY, True, frame.time)
            self._add_fault(FaultKind.LOST, step, frame.time, (Fact(load, HELD), *step.effects))
        if frame.scene:
            self._observer.observe(self.world, frame.scene, frame.time, self._stale, load)
            self._last_stated = self._observer.parse(frame.scene).facts
        if step and {*STOP_EVENTS} & {*frame.events}:
            self._add_fault(FaultKind.STOPPED, step, frame.time, step.effects)
        for slot in self.world.beliefs.keys() - self._touched - {GRIPPER}:
            belief = self.world.beliefs[slot]
            if belief.seen and all(fact.predicate != HELD for fact in belief.facts):
                self.initial.beliefs[slot] = belief
            self._touched.add(slot)

    def _check_earlier_effects(self, frame: Keyframe, step: GroundedStep) -> None:
        """Adds a fault for each earlier step's effect that is now observed not to hold."""
        for fact, (maker, was_seen) in list(self._achieved.items()):
            if self.world.shows(fact):
                self._achieved[fact] = (maker, True)
            if not self.world.refutes(fact):
                continue
            del self._achieved[fact]
            if any(all(map(self.world.truth, other.effects)) for other in maker.interpretations):
                continue
            if fact.predicate == HELD and (was_seen or not self.world.held):
                self._add_fault(FaultKind.LOST, step, frame.time, (fact,))
            elif was_seen:
                self._add_fault(FaultKind.UNDONE, maker, frame.time, (fact,))
            else:
                self.records[maker].worked = False
                self._add_fault(FaultKind.FAILED, maker, maker.subgoal.end, (fact,))

    def _add_fault(
        self, kind: FaultKind, step: GroundedStep, time: float, wanted: tuple[Fact, ...]
    ) -> None:
        self.faults.append(StepFault(kind, step, time, wanted, self.world.copy()))


def _reaching_for(step: GroundedStep | None) -> str:
    effects = step.effects if step else ()
    return next((fact.subject for fact in effects if fact.predicate == HELD and fact.things), "")


def is_on_floor(name: str, world: BeliefState, names: Names) -> bool:
    return any(names.is_a(place.object, "floor") for place in world.at((name, PLACE)))
