"""Finds which faults a later step repaired, and which only follow from an earlier fault."""

from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.reasoning.domain import HELD, TURNED_ON, Fact
from reflect_ros.reasoning.replay import (
    FaultKind,
    GroundedStep,
    StepFault,
    StepRecord,
    Timeline,
    is_blind_handling,
)

_PRIORITY = (FaultKind.STOPPED, FaultKind.LOST, FaultKind.FAILED, FaultKind.UNDONE)


class Recovery:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._last_found: dict[object, GroundedStep | None] = {}
        first = timeline.grounded.summary.first_step
        own = (fault for fault in timeline.faults if fault.step.number >= first)
        self.faults = sorted(
            own, key=lambda fault: (fault.step.number, _PRIORITY.index(fault.kind))
        )
        """The faults of this attempt, sorted by step and then by priority."""
        self._repaired_by = {fault: self._repairing_step(fault) for fault in self.faults}
        self.unrepaired = [fault for fault in self.faults if not self._repaired_by[fault]]

    def root_cause(self, fault: StepFault) -> StepFault:
        """The earlier fault that left this step without what it needed, or the fault itself."""
        obstacles = self._timeline.records[fault.step].obstacles(fault.world)
        lacking = {self._opposed(obstacle.key_fact) for obstacle in obstacles}
        for earlier, repairer in self._repaired_by.items():
            is_needed = earlier.step.number < fault.step.number and lacking & {*earlier.wanted}
            if is_needed and (repairer is None or repairer.number > fault.step.number):
                return self.root_cause(earlier)
        is_unexplained = fault.kind is FaultKind.FAILED and not (obstacles or fault.world.held)
        drops = (self.drop_into_place(fact.subject, fault.step) for fact in fault.wanted)
        if is_unexplained and (drop := next(filter(None, drops), None)):
            return drop
        loads = (fact for fact in sorted(lacking) if fact.predicate == HELD and not fact.negated)
        return next(
            filter(None, (self._ungrounded_pick(load, fault.step) for load in loads)), fault
        )

    def drop_into_place(self, load: str, until: GroundedStep) -> StepFault | None:
        """A drop that landed the load at its target, maybe toppled, with no grasp of it since."""
        held = Fact(load, HELD)
        drops = (
            f for f in reversed(self.faults) if f.kind is FaultKind.LOST and f.wanted[0] == held
        )
        drop = next((fault for fault in drops if fault.step.number <= until.number), None)
        if drop is None or not self._timeline.records[drop.step].worked:
            return None
        records = (r for step, r in self._timeline.records.items() if step.number <= until.number)
        since = (then for r in records for frame, then in r.frames if frame.time > drop.time)
        return None if any(world.shows(held) for world in since) else drop

    def _ungrounded_pick(self, held: Fact, needed_by: GroundedStep) -> StepFault | None:
        """A fault for the ungrounded step that was probably meant to pick the object up."""
        records = self._timeline.records
        before = (step for step in reversed(records) if step.number < needed_by.number)
        step = next((step for step in before if held.subject in step.mentions), None)
        if step and not step.operator:
            then = records[step]
            if then.after.refutes(held) and not then.before.truth(held):
                return StepFault(FaultKind.FAILED, step, step.subgoal.end, (held,), then.after)
        return None

    def _repairing_step(self, fault: StepFault) -> GroundedStep | None:
        """The step that repaired a fault, or showed that it was a false alarm."""
        timeline = self._timeline
        if fault.time <= fault.step.subgoal.end and self._repairs(
            timeline.records[fault.step], fault
        ):
            return fault.step
        holds_at_end = any(map(timeline.world.shows, fault.wanted))
        return self._later_repairing_step(fault) or (
            timeline.grounded.steps[-1] if holds_at_end else None
        )

    def _later_repairing_step(self, fault: StepFault) -> GroundedStep | None:
        """The first later step that repairs a fault. Cached, since a fault may recur many times."""

        def is_later(step: GroundedStep) -> bool:
            return step.number > fault.step.number and step.subgoal.end >= fault.time

        alike = fault.kind, fault.wanted, fault.step.subgoal.action
        found = self._last_found.get(alike, fault.step)
        if found and not is_later(found):
            later = (record for step, record in self._timeline.records.items() if is_later(step))
            found = next((record.step for record in later if self._repairs(record, fault)), None)
            self._last_found[alike] = found
        return found

    def _repairs(self, record: StepRecord, fault: StepFault) -> bool:
        step, wanted = record.step, fault.wanted
        is_retaken = fault.kind is FaultKind.LOST and _may_be_retaken(record, fault)
        if is_retaken or any(map(record.after.shows, wanted)):
            return True
        ran = (fact for fact in wanted if fact.predicate == TURNED_ON)
        if any(world.shows(fact) for fact in ran for _, world in record.frames):
            return True  # A machine that ran its cycle has stopped again.
        is_later = step is not fault.step
        if record.worked and (self._relied_on(record, wanted) or (is_later and not wanted)):
            return True
        is_retry = is_later and step.subgoal.action == fault.step.subgoal.action
        return is_retry and record.worked is not False and fault.kind is not FaultKind.UNDONE

    def _relied_on(self, record: StepRecord, facts: tuple[Fact, ...]) -> bool:
        """Whether the step could not have worked without one of the facts."""
        operator = record.step.operator
        return any(
            self._opposed(obstacle.key_fact) in facts
            and record.before.all_hold(obstacle.facts[:-1])
            for obstacle in (operator.obstacles if operator else ())
            if obstacle.certain
        )

    def _opposed(self, fact: Fact) -> Fact:
        is_plain_state = fact.is_state and not fact.negated
        return self._timeline.domain.library.opposite(fact) if is_plain_state else ~fact


def _may_be_retaken(record: StepRecord, fault: StepFault) -> bool:
    """Whether a lost load is seen held again, or the step that lost it grasped again unobserved."""
    is_own = record.step is fault.step
    is_gone = not (is_own and record.first(Event.SLIP))
    for frame, world in record.frames:
        if frame.time <= fault.time:
            continue
        is_grasp = Event.GRASP in frame.events
        # For a moment after a slip, the latest picture is still one from before it.
        is_gone = is_gone or is_grasp or not world.held
        if is_gone and world.shows(fault.wanted[0]):
            return True
        if is_own and is_grasp and is_blind_handling(frame):
            return True
    return False
