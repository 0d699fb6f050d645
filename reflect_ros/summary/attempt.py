"""A task's steps, read from its marks. Marks may be late, repeated, missing or out of order."""

from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby
from math import inf

from reflect_ros.model.summary import DISPLACED
from reflect_ros.model.task import Mark, Task, TaskEvent

CUT_SHORT = "The recording ends before the task does."
"""As the error of a TASK_END: nothing is known of the end, and the robot is not to blame."""
NEVER_ENDED = "Another task started before this one had ended."
CUTS = (CUT_SHORT, NEVER_ENDED, DISPLACED)
# The same mark again within this many seconds is a repeat, stamped anew on its way.
REPEAT = 0.5


@dataclass
class Step:
    number: int
    action: str
    start: float
    end: float | None = None
    error: str = ""
    error_code: str = ""


@dataclass
class Attempt:
    """A task, or a correction that continues it and shares its start and earlier steps."""

    task: Task
    start: float
    steps: list[Step] = field(default_factory=list)
    first_step: int = 1
    corrections: int = 0
    """0 for the task as first run, 1 for its first correction."""
    end: float | None = None
    error: str = ""
    cut: str = ""
    """Why its true end is unknown, if it is."""
    error_code: str = ""
    task_id: str = ""
    last_mark: float = -inf
    """Its executive was known to be running until then. Later scenes may not be of this task."""

    @property
    def key(self) -> tuple[float, str]:
        """The same for a task and its corrections."""
        return self.start, self.task_id

    @property
    def has_run_its_plan(self) -> bool:
        """Retries use up no plan, and without a plan nothing says which step is the last."""
        plan, last = self.task.plan, self.steps[-1].action if self.steps else ""
        is_over = plan and not (self.open_step or self.next_action)
        return bool(is_over and (last == plan[-1] or last not in plan))

    @property
    def open_step(self) -> Step | None:
        return self.steps[-1] if self.steps and self.steps[-1].end is None else None

    @property
    def next_action(self) -> str:
        """What the plan has next, if anything."""
        return "".join(self.task.plan[len(self.steps) + 1 - self.first_step :][:1])

    def has(self, stamp: float) -> bool:
        return self.start <= stamp <= (inf if self.end is None else self.end)

    def step_at(self, stamp: float) -> Step | None:
        """The step under way or last ended. The instant between two belongs to the earlier."""
        earlier = (step for step in reversed(self.steps) if step.start < stamp)
        first = (step for step in self.steps[:1] if step.start <= stamp)
        return next(earlier, None) or next(first, None)

    def start_step(self, event: TaskEvent) -> None:
        step = self.open_step
        if step and event.step in (step.action, "") and event.stamp - step.start < REPEAT:
            return
        if step:
            step.end = event.stamp
        self.steps.append(Step(len(self.steps) + 1, event.step or self.next_action, event.stamp))

    def end_step(self, event: TaskEvent) -> None:
        since = (self.steps[-1].end if self.steps else None) or self.start
        if not self.open_step and self.next_action and event.stamp - since > REPEAT:
            self.start_step(TaskEvent(since, Mark.STEP_START))  # Its own start mark was lost.
        if step := self.open_step:
            step.end, step.error, step.error_code = event.stamp, event.error, event.error_code

    def finish(self, event: TaskEvent) -> None:
        if event.error in CUTS:
            # Scenes after the last mark count only if a step is under way.
            is_running = event.error == CUT_SHORT and (self.open_step or not self.steps)
            self.end, self.cut = event.stamp if is_running else self.last_mark, event.error
            return
        self.end, self.error, self.error_code = event.stamp, event.error, event.error_code
        if self.open_step:
            self.end_step(event)

    def displacement(self, start: TaskEvent) -> TaskEvent:
        """The end that another task's start gives it.

        Where neither has an identity, no later mark can be this one's, so its steps so far stand.
        """
        anonymous = "" if self.has_run_its_plan else NEVER_ENDED
        cut = DISPLACED if self.task_id or start.task_id else anonymous
        return TaskEvent(self.last_mark, Mark.TASK_END, error=cut, task_id=self.task_id)


def read_marks(marks: Iterable[TaskEvent]) -> list[Attempt]:
    """The attempts that marks, in the order of their stamps, describe."""
    attempts: list[Attempt] = []
    for event in marks:
        last = attempts[-1] if attempts else None
        if event.mark is Mark.TASK_START:
            attempts += _started(event, last)
        elif last is None or event.task_id != last.task_id:
            continue
        elif event.mark is Mark.TASK_RESUME:
            attempts.append(_resumed(event, last))
        elif last.end is None:
            _apply(event, last)
    return attempts


def _started(event: TaskEvent, last: Attempt | None) -> list[Attempt]:
    if last and last.end is None:
        is_same = (last.task, last.task_id) == (event.task, event.task_id)
        if is_same and event.stamp - last.start < REPEAT:
            return []
        last.finish(last.displacement(event))
    return [Attempt(event.task, event.stamp, task_id=event.task_id, last_mark=event.stamp)]


def _resumed(event: TaskEvent, last: Attempt) -> Attempt:
    if last.end is None:
        last.finish(event)
    steps = [step for step in last.steps if step.end is not None]
    task = replace(last.task, plan=event.task.plan)
    attempt = Attempt(task, last.start, steps, len(steps) + 1, last.corrections + 1)
    return replace(attempt, task_id=last.task_id, last_mark=event.stamp)


def _apply(event: TaskEvent, attempt: Attempt) -> None:
    if event.mark is Mark.STEP_START:
        attempt.start_step(event)
    elif event.mark is Mark.STEP_END:
        attempt.end_step(event)
    else:
        attempt.finish(event)
    attempt.last_mark = event.stamp


class MarkHistory:
    """The marks of the latest task, and of earlier ones until they are let go."""

    def __init__(self) -> None:
        self.attempts: list[Attempt] = []
        self._marks: list[TaskEvent] = []
        self._known: set[TaskEvent] = set()
        self._oldest = -inf

    def add(self, event: TaskEvent) -> None:
        last = self._marks[-1] if self._marks else None
        # Simulated time may stand still from one end of a task to the next.
        ends_again = last and (last.mark, event.mark) == (Mark.TASK_RESUME, Mark.TASK_END)
        if event.stamp < self._oldest or (event in self._known and not ends_again):
            return
        self._known.add(event)
        insort(self._marks, event, key=lambda mark: mark.stamp)
        self._marks = _untangled(self._marks)
        self.attempts = read_marks(self._marks)

    def marks(self, attempt: Attempt) -> tuple[TaskEvent, ...]:
        """Its task's own, from the start on."""
        return tuple(e for e in self._since(attempt.start) if e.task_id == attempt.task_id)

    def let_go(self, before: float) -> None:
        if before > self._oldest:
            self._oldest, self._marks = before, self._since(before)
            self._known = {event for event in self._known if event.stamp >= before}
            self.attempts = read_marks(self._marks)

    def _since(self, stamp: float) -> list[TaskEvent]:
        """The ends that share the instant belong to the task before."""
        return list(
            dropwhile(
                lambda event: (event.stamp, event.mark is Mark.TASK_START) < (stamp, True),
                self._marks,
            )
        )


def _untangled(marks: list[TaskEvent]) -> list[TaskEvent]:
    """At one instant, what was running ends and the next task starts, before anything else.

    The rest keep their order of arrival, since a step may start and end at one instant.
    """
    ordered: list[TaskEvent] = []
    for _, group in groupby(marks, key=lambda event: event.stamp):
        instant = list(group)
        kinds = [event.mark for event in instant]
        previous = ordered[-1].mark if ordered else Mark.TASK_END
        first = [Mark.STEP_END] if previous is Mark.STEP_START else []
        if Mark.TASK_START in kinds:
            first += [Mark.TASK_END] * (previous is not Mark.TASK_END) + [Mark.TASK_START]
        leading = [kinds.index(mark) for mark in first if mark in kinds]
        ordered += (instant[index] for index in dict.fromkeys([*leading, *range(len(instant))]))
    return ordered
