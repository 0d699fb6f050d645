"""Replays an episode: what was believed after each step, and each moment that something broke."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto

from reflect_ros.model.robot import GRIPPER_EVENTS
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.summary import Keyframe
from reflect_ros.reasoning.domain.beliefs import GRIPPER, PLACE, Belief, Slot, World
from reflect_ros.reasoning.domain.error_codes import NO_SIGHT, STOPS
from reflect_ros.reasoning.domain.facts import FILLED, HAND_EMPTY, HELD, Fact
from reflect_ros.reasoning.domain.names import Names
from reflect_ros.reasoning.domain.operators import Obstacle, Operator
from reflect_ros.reasoning.replay import disturbance
from reflect_ros.reasoning.replay.grounded_task import Episode, Step
from reflect_ros.reasoning.replay.observer import heard
from reflect_ros.reasoning.replay.visibility import is_blind_handling

_FALL = re.compile(r"\b(drop|fall|fell|impact|thud|clatter|crash|clang|shatter|bounc|hits)")
STOP_EVENTS = (Event.PROTECTIVE_STOP, Event.EMERGENCY_STOP, Event.COLLISION)
# Marks the one belief that has no ground but habit: that the gripper starts empty.
_BEFORE_START = -1.0


class Break(Enum):
    FAILED = auto()
    """A step did not have its effect."""
    LOST = auto()
    """The gripper lost its load."""
    STOPPED = auto()
    UNDONE = auto()
    """What a step had achieved was later seen not to hold."""


@dataclass(frozen=True, eq=False)
class Fault:
    kind: Break
    step: Step
    time: float
    wanted: tuple[Fact, ...]
    """What should have held."""
    world: World
    """What was believed when it showed."""


@dataclass
class Record:
    """One step as it went."""

    step: Step
    before: World
    after: World
    frames: list[tuple[Keyframe, World]] = field(default_factory=list)
    worked: bool | None = None

    def first(self, *events: Event) -> Keyframe | None:
        return next((frame for frame, _ in self.frames if {*events} & {*frame.events}), None)

    def parting(self, load: str) -> Keyframe | None:
        """The frame in which the gripper is last found to have let go of its load."""
        held, parting = self.before.held == load, None
        for frame, world in self.frames:
            parting = frame if held and world.held != load else parting
            held = world.held == load
        return None if held else parting

    @property
    def fall_was_heard(self) -> bool:
        return any(_FALL.search(sound) for frame, _ in self.frames for sound in frame.sounds)

    def obstacles(self, found: World) -> list[Obstacle]:
        """Those that stood throughout. What was not known at the start is taken from `found`."""
        operator = self.step.operator

        def stood(fact: Fact) -> bool:
            if fact.predicate == HELD:
                during = (world.truth(fact) for _, world in self.frames[:-1])
                return bool(self.before.truth(fact)) and False not in during
            truth = found.truth(fact)
            return bool(self.before.truth(fact) if truth is None else truth)

        return [o for o in (operator.obstacles if operator else ()) if all(map(stood, o.facts))]


class Timeline:
    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.domain, self._observer = episode.domain, episode.observer
        empty = Belief(frozenset((HAND_EMPTY,)), time=_BEFORE_START)
        self.world = World(self.domain.names, {GRIPPER: empty})
        self.initial = self.world.copy()
        """The scene before any step, as far as it came to be known."""
        self.records: dict[Step, Record] = {}
        self.faults: list[Fault] = []
        self._achieved: dict[Fact, tuple[Step, bool]] = {}  # By which step, and whether seen.
        self._touched: set[Slot] = set()
        self._last_stated: dict[Fact, bool] = {}
        self._stale: dict[Fact, bool] = {}
        self._is_understood = True  # Every step so far.
        self._replay()

    def _replay(self) -> None:
        summary, steps = self.episode.summary, self.episode.steps
        frames = defaultdict(list)
        for frame in summary.keyframes:
            frames[frame.step if summary.subgoals else 1].append(frame)
        for frame in frames[0]:
            self._look(frame, None)
            self.initial = self.world.copy()
        for step in steps:
            end = step.subgoal.end
            self._run(step, [frame for frame in frames[step.number] if frame.time <= end])
            later = [frame for frame in frames[step.number] if frame.time > end]
            if step is steps[-1] and summary.final_scene not in (None, step.subgoal.scene):
                later.append(Keyframe(summary.duration, step.number, "", summary.final_scene))
            for frame in later:
                self._look(frame, step)
                self._watch(frame, step)
        self._recall_contents()

    def _recall_contents(self) -> None:
        """What a vessel is found to hold, though nothing in the task gives it, was there before."""
        effects = (fact for operator in self.episode.operators for fact in operator.effects)
        poured = {fact.subject for fact in effects if fact.predicate == FILLED}
        for slot, belief in self.world.beliefs.items():
            for fact in belief.facts:
                is_content = belief.seen and fact.predicate == FILLED and fact.object
                if is_content and fact.subject not in poured and not self.domain.laws_giving(fact):
                    self.initial.beliefs.setdefault(slot, belief)

    def _run(self, step: Step, frames: list[Keyframe]) -> None:
        subgoal, operator = step.subgoal, step.operator
        record = self.records[step] = Record(step, self.world.copy(), self.world)
        self._stale = self._last_stated if subgoal.action else {}
        self.domain.let_act(self.world, subgoal.start)
        intended = self._intended(step)
        self._touched |= intended
        self._achieved = {
            fact: how
            for fact, how in self._achieved.items()
            if operator and self.world.slot(fact) not in intended
        }
        known_faults = len(self.faults)
        for frame in frames:
            self._look(frame, step)
            self._watch(frame, step)
            record.frames.append((frame, self.world.copy()))

        end = Keyframe(subgoal.end, step.number, subgoal.action, subgoal.scene)
        if not frames or frames[-1].time < end.time:
            record.frames.append((end, self.world))
        interrupted = any(
            fault.step is step and fault.kind in (Break.LOST, Break.STOPPED)
            for fault in self.faults[known_faults:]
        )
        if operator and not step.is_request:
            self._settle(record, operator, end, interrupted)
        else:
            self._doubt(step)
            self._look(end, step)
            if not self.episode.is_told:
                disturbance.doubt_after_policy(self.world, step, self.episode)
                self._stale = self._last_stated
        record.after = self.world.copy()
        record.frames[-1] = (record.frames[-1][0], record.after)
        self._watch(end, step)
        self._conclude(record)

    def _settle(self, record: Record, operator: Operator, end: Keyframe, interrupted: bool) -> None:
        """Presumes that the step worked, unless it is seen not to have or cannot have."""
        step = record.step
        if not self.episode.is_told:
            disturbance.doubt_after_skill(self.world, record.before, step, self.episode)
        hoped = self.world.copy()
        self._look(end, step)
        self.domain.play(hoped, operator, end.time)
        if end.scene:
            self._observer.observe(hoped, end.scene, end.time, self._stale, _reaching_for(step))
        sounds = [sound for frame, _ in record.frames for sound in frame.sounds]
        for fact in operator.effects:
            if hoped.truth(fact) and heard(sounds, fact, self.domain):
                hoped.assume(fact, True, end.time)

        if operator.effects and all(map(hoped.shows, operator.effects)):
            record.worked = True
        elif any(map(hoped.refutes, operator.effects)) or interrupted or self._is_doomed(record):
            record.worked = False
            return
        self.world = hoped
        self._touched |= hoped.beliefs.keys()
        for law in self.domain.laws:
            for fact in law.then:
                unseeable = fact.predicate in self.domain.library.unseeable and hoped.truth(fact)
                if unseeable and all(cause.negated or hoped.shows(cause) for cause in law.when):
                    hoped.assume(fact, True, end.time)

    def _is_doomed(self, record: Record) -> bool:
        grips = [e for frame, _ in record.frames for e in frame.events if e in GRIPPER_EVENTS]
        is_last = self.episode.visibility.gripper_reports(record.step.subgoal.end)
        if _reaching_for(record.step) and is_last and grips[-1:] == [Event.EMPTY_GRASP]:
            return True
        if not self._is_understood:
            return False  # A step that is not understood may have cleared the way.
        gripper = record.before.beliefs.get(GRIPPER)
        by_habit = gripper is not None and gripper.time == _BEFORE_START
        return any(
            obstacle.certain and not (by_habit and obstacle.crux.predicate == HELD)
            for obstacle in record.obstacles(self.world)
        )

    def _conclude(self, record: Record) -> None:
        step, load = record.step, record.before.held
        # Whatever a step outside the library does with its load, it does not let it fall.
        parting = None if self._is_listed(step) or not load else record.parting(load)
        is_felt = self.episode.visibility.gripper_reports(step.subgoal.end)
        has_fallen = (is_felt and record.fall_was_heard) or is_on_floor(
            load, self.world, self.domain.names
        )
        if parting and has_fallen:
            self._note(Break.LOST, step, parting.time, (Fact(load, HELD),))
        code = step.subgoal.error_code
        if (step.subgoal.error or code) and code != NO_SIGHT and not record.worked:
            record.worked = False
            if code in STOPS:
                self._note(Break.STOPPED, step, step.subgoal.end, step.effects)
        if record.worked is False:
            self._note(Break.FAILED, step, step.subgoal.end, step.effects)
        else:
            self._achieved |= dict.fromkeys(step.effects, (step, bool(record.worked)))

    def _doubt(self, step: Step) -> None:
        """After a step that is not understood, only what is seen again still counts."""
        world = self.world
        goal = {fact for facts in self.episode.goals for fact in facts}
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

    def _intended(self, step: Step) -> set[Slot]:
        slots = {self.world.slot(fact) for fact in step.effects}
        slots |= {(fact.subject, PLACE) for fact in step.effects if fact.predicate == HELD}
        # A skill that the library lacks may use up what is held, as capping does a cap.
        frees_hand = (self.world.held, PLACE) in slots or not self._is_listed(step)
        return slots | {GRIPPER} if frees_hand else slots

    def _is_listed(self, step: Step) -> bool:
        return step.operator is not None and step.operator.call.skill in self.domain.library.skills

    def _look(self, frame: Keyframe, step: Step | None) -> None:
        load = self.world.held or _reaching_for(step)
        if is_blind_handling(frame) and not self.episode.is_told:
            disturbance.doubt_all(self.world)
            if Event.RELEASE in frame.events:
                self.world.assume(HAND_EMPTY, True, frame.time)
        if step and Event.SLIP in frame.events and load:
            self.world.assume(HAND_EMPTY, True, frame.time)
            self._note(Break.LOST, step, frame.time, (Fact(load, HELD), *step.effects))
        if frame.scene:
            self._observer.observe(self.world, frame.scene, frame.time, self._stale, load)
            self._last_stated = self._observer.view(frame.scene).facts
        if step and {*STOP_EVENTS} & {*frame.events}:
            self._note(Break.STOPPED, step, frame.time, step.effects)
        for slot in self.world.beliefs.keys() - self._touched - {GRIPPER}:
            belief = self.world.beliefs[slot]
            if belief.seen and all(fact.predicate != HELD for fact in belief.facts):
                self.initial.beliefs[slot] = belief
            self._touched.add(slot)

    def _watch(self, frame: Keyframe, step: Step) -> None:
        """Notes each earlier step's effect that is now seen not to hold."""
        for fact, (maker, was_seen) in list(self._achieved.items()):
            if self.world.shows(fact):
                self._achieved[fact] = (maker, True)
            if not self.world.refutes(fact):
                continue
            del self._achieved[fact]
            if any(all(map(self.world.truth, other.effects)) for other in maker.readings):
                continue
            if fact.predicate == HELD and (was_seen or not self.world.held):
                self._note(Break.LOST, step, frame.time, (fact,))
            elif was_seen:
                self._note(Break.UNDONE, maker, frame.time, (fact,))
            else:
                self.records[maker].worked = False
                self._note(Break.FAILED, maker, maker.subgoal.end, (fact,))

    def _note(self, kind: Break, step: Step, time: float, wanted: tuple[Fact, ...]) -> None:
        self.faults.append(Fault(kind, step, time, wanted, self.world.copy()))


def _reaching_for(step: Step | None) -> str:
    effects = step.effects if step else ()
    return next((fact.subject for fact in effects if fact.predicate == HELD and fact.things), "")


def is_on_floor(name: str, world: World, names: Names) -> bool:
    return any(names.is_a(place.object, "floor") for place in world.at((name, PLACE)))
