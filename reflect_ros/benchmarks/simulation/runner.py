"""One scenario from first attempt to recovery, in one process, on the core that the nodes run."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from reflect_ros.model.approval import MOST_CORRECTIONS, objection, sense_failure, side_effect
from reflect_ros.model.diagnosis import ASK_PERSON, Diagnosis, SkillCall, Verdict
from reflect_ros.model.sensors import AudioChunk, Reading
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.pipeline.core import Pipeline
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.robot.arm import MotionError
from reflect_ros.robot.skills.primitives import Skills
from reflect_ros.sim import truth
from reflect_ros.sim.cell import FRAME_TIME, Cell
from reflect_ros.sim.scenario import operator_will_do
from reflect_ros.sim.scripted_robot import PAUSE, ScriptedRobot, Span, Trial

UNCONFIRMED = "unconfirmed"


@dataclass
class TrialResult:
    trial: Trial
    spans: list[Span] = field(default_factory=list)
    """When the failure truly happened."""
    summaries: list[Summary] = field(default_factory=list)
    diagnoses: list[Diagnosis] = field(default_factory=list)
    """Of the first attempt, and then of each correction."""
    stops: list[str] = field(default_factory=list)
    """Why corrections ended early."""
    reached: bool = False
    """The simulator's own goal test passed at the end."""


class Runner:
    """Loads the models once, for any number of episodes."""

    def __init__(self, settings: Settings, sound: bool = True) -> None:
        self._settings, self._sound = settings, sound
        self._pipeline, self._reasoner = Pipeline(settings), Reasoner(settings)
        self._summaries: list[Summary] = []

    def run(
        self, trial: Trial, record: Callable[[Reading | TaskEvent], None] | None = None
    ) -> TrialResult:
        """`record` is given all that the first attempt sends."""
        outcome, self._record = TrialResult(trial), record
        self._pipeline.reset()
        self._summaries.clear()
        with closing(Cell(trial.setup, trial.seed, self._feed)) as cell:
            outcome.spans = ScriptedRobot(cell, trial, self._feed).run()
            self._record = None
            skills = Skills(cell, self._settings.cell)
            correction = self._diagnose(outcome).correction
            for _ in range(MOST_CORRECTIONS if trial.scenario.cause else 0):
                if not correction:
                    break
                stop = self._correct(cell, skills, correction)
                outcome.stops += [stop] if stop else []
                if stop.startswith(ASK_PERSON):
                    return outcome
                if stop.startswith(UNCONFIRMED):  # The operator does not vouch for steps.
                    break
                correction = self._diagnose(outcome).correction
            outcome.reached = truth.goal_holds(cell.world, trial.scenario.task.success)
        return outcome

    def _feed(self, item: Reading | TaskEvent) -> None:
        if self._sound or not isinstance(item, AudioChunk):
            if self._record:
                self._record(item)
            self._summaries += self._pipeline.feed(item)

    def _diagnose(self, outcome: TrialResult) -> Diagnosis:
        outcome.summaries.append(self._summaries[-1])
        outcome.diagnoses.append(self._reasoner.diagnose(self._summaries[-1]))
        return outcome.diagnoses[-1]

    def _correct(self, cell: Cell, skills: Skills, steps: tuple[SkillCall, ...]) -> str:
        """Returns why the correction stopped early, if it did."""
        cell.wait(FRAME_TIME)
        self._mark(cell, Mark.TASK_RESUME, task=Task(plan=tuple(step.text for step in steps)))
        stops = (self._step(cell, skills, *steps[number:]) for number in range(len(steps)))
        stop = next(filter(None, stops), "")
        self._mark(cell, Mark.TASK_END)
        return stop

    def _step(self, cell: Cell, skills: Skills, step: SkillCall, *later: SkillCall) -> str:
        before = self._pipeline.scene
        assert before is not None
        if failure := sense_failure(before):
            return failure
        self._mark(cell, Mark.STEP_START, step=step.text)
        if step.skill == ASK_PERSON:  # A correction ends with it, and the rest is planned afresh.
            cell.wait(PAUSE)
            return "" if operator_will_do(step.text) else f"{ASK_PERSON}: {step.text}"
        try:
            skills.run(step, before)
        except MotionError as error:
            self._mark(cell, Mark.STEP_END, error=str(error), error_code=str(error.fault))
            return f"{error.fault}: {error}"
        self._mark(cell, Mark.STEP_END)
        check = self._reasoner.check_step(self._summaries[-1])
        if reason := objection(check):
            return f"{UNCONFIRMED}: {reason}" if check.verdict is Verdict.UNKNOWN else reason
        return side_effect(before, self._pipeline.scene or before, (step, *later))

    def _mark(self, cell: Cell, mark: Mark, **details: Any) -> None:
        self._feed(TaskEvent(cell.now, mark, task_id=self._summaries[-1].task_id, **details))
