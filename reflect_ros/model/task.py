"""What the robot was asked to do, and the marks that say how far it is."""

import re
from dataclasses import dataclass
from enum import StrEnum

from reflect_ros.model.errors import InputError

MOST_STEPS, MOST_OBJECTS, LONGEST_TEXT = 500, 200, 2000
_CODED = re.compile(r"([a-z]+(?:_[a-z]+)*)(?:: |$)")


@dataclass(frozen=True)
class Task:
    name: str = ""
    success: str = ""
    """The goal, in plain English."""
    objects: tuple[str, ...] = ()
    """Fuller names for the detector."""
    plan: tuple[str, ...] = ()

    def check_size(self) -> None:
        """Raises InputError for more than perception and reasoning are made to take."""
        longest = max(map(len, (self.name, self.success, *self.objects, *self.plan)))
        for size, most, what in (
            (len(self.plan), MOST_STEPS, "steps"),
            (len(self.objects), MOST_OBJECTS, "objects"),
            (longest, LONGEST_TEXT, "characters in a name, goal or step"),
        ):
            if size > most:
                raise InputError(f"a task may have at most {most} {what}, not {size}")


class Mark(StrEnum):
    TASK_START = "task_start"
    TASK_RESUME = "task_resume"
    """The task that just ended goes on, with a correction as its plan."""
    STEP_START = "step_start"
    STEP_END = "step_end"
    TASK_END = "task_end"


@dataclass(frozen=True)
class TaskEvent:
    stamp: float
    mark: Mark
    task: Task = Task()
    """With TASK_START and TASK_RESUME."""
    step: str = ""
    """With STEP_START."""
    error: str = ""
    """With STEP_END and TASK_END: why the executive gave up, if it did."""
    error_code: str = ""
    """With `error`: a code of `execute_skill`. Causes come from this, never from prose."""
    task_id: str = ""
    """The same on every mark of a task and of its corrections. It may be empty."""

    def check_size(self) -> None:
        self.task.check_size()
        Task(plan=(self.step, self.error_code, self.task_id)).check_size()


def leading_code(error: str) -> str:
    """The code of an `execute_skill` result that was passed on as "code" or "code: message"."""
    return match[1] if (match := _CODED.match(error)) else ""
