"""How near inferred step ends come to the true ones. Nothing is rendered: joints are enough."""

from collections.abc import Iterable
from math import inf
from typing import Any

from reflect_ros.bags.steps.activity import Span, read_activity
from reflect_ros.bags.steps.marks import StepMarker
from reflect_ros.model.sensors import Reading, RobotSample, SafetySample
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.recording.task_file import TaskFile
from reflect_ros.robot.sensing import RobotMonitor
from reflect_ros.sim.cell import Cell
from reflect_ros.sim.scenario import Scenario
from reflect_ros.sim.scripted_robot import ScriptedRobot, SimTrial, draw_trial

TOLERANCE = 2.0


class JointsOnlyCell(Cell):
    def __init__(self, trial: SimTrial) -> None:
        super().__init__(trial.setup, trial.seed)
        self.samples: list[RobotSample] = []
        self._listener = lambda _: None

    def halt(self, mode: int) -> None:
        self.safety_mode = mode
        self.samples.append(SafetySample(self.now, mode))

    def _sense(self, speed: float) -> list[Reading]:
        self.samples.append(self._joint_sample())
        return []


def step_errors(scenario: Scenario, seed: int) -> list[float]:
    """For each step that ran, the seconds between its true end and its inferred one."""
    trial, marks = draw_trial(scenario, seed), list[TaskEvent]()
    cell = JointsOnlyCell(trial)
    ScriptedRobot(cell, trial, marks.append).run()
    inferred = _ends(_inferred_marks(scenario.task, cell.samples))
    pairs = zip(_ends(marks), [*inferred, *[inf] * len(marks)], strict=False)
    return [abs(found - true) for true, found in pairs]


def score(errors: list[list[float]]) -> dict[str, Any]:
    """A task's last step ends with the recording, so the others are also scored alone."""
    steps = [error for task in errors for error in task]
    inner = [error for task in errors for error in task[:-1]]
    return {
        "episodes": len(errors),
        "steps": len(steps),
        "within_2s": sum(error <= TOLERANCE for error in steps) / len(steps),
        "inner_steps": len(inner),
        "inner_within_2s": sum(error <= TOLERANCE for error in inner) / len(inner),
        "inner_median_error": round(sorted(inner)[len(inner) // 2], 2),
    }


def _inferred_marks(task: Task, samples: list[RobotSample]) -> list[TaskEvent]:
    settings = Settings()
    reports = filter(None, map(RobotMonitor(settings).observe, samples))
    span = Span(samples[0].stamp, samples[-1].stamp)
    task_file = TaskFile.model_validate({"success": task.success, "plan": list(task.plan)})
    return StepMarker(span, False, lambda: read_activity(reports), settings).marks([], task_file)


def _ends(marks: Iterable[TaskEvent]) -> list[float]:
    return [event.stamp for event in marks if event.mark is Mark.STEP_END]
