"""One scenario from first attempt to recovery, in one process, on the core that the nodes run."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from reflect_ros.model.approval import MOST_CORRECTIONS, staleness
from reflect_ros.model.diagnosis import ASK_PERSON, CorrectionState, Diagnosis, SkillCall, StepCheck
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import AudioChunk, Reading
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.pipeline.core import Pipeline
from reflect_ros.pipeline.correction_executor import CorrectionExecutor, SkillFailure
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.robot.arm import MotionError
from reflect_ros.robot.skills import Skills
from reflect_ros.sim import truth
from reflect_ros.sim.cell import FRAME_TIME, Cell
from reflect_ros.sim.scenario import operator_will_do
from reflect_ros.sim.scripted_robot import PAUSE, ScriptedRobot, SimTrial, Span

UNCONFIRMED = "unconfirmed"


@dataclass
class TrialResult:
    trial: SimTrial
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
    """Loads the models once, for any number of trials. It is the executor's `ExecutionIo`."""

    def __init__(self, settings: Settings, sound: bool = True) -> None:
        self._settings, self._sound = settings, sound
        self._pipeline, self._reasoner = Pipeline(settings), Reasoner(settings)
        self._summaries: list[Summary] = []

    def run(
        self, trial: SimTrial, record: Callable[[Reading | TaskEvent], None] | None = None
    ) -> TrialResult:
        """`record` is given all that the first attempt sends."""
        result, self._record = TrialResult(trial), record
        self._pipeline.reset()
        self._summaries.clear()
        with closing(Cell(trial.setup, trial.seed, self._feed)) as cell:
            result.spans = ScriptedRobot(cell, trial, self._feed).run()
            self._record = None
            self._cell, self._skills = cell, Skills(cell, self._settings.cell)
            correction = self._diagnose(result).correction
            for _ in range(MOST_CORRECTIONS if trial.scenario.cause else 0):
                if not correction:
                    break
                stop = self._correct(correction)
                result.stops += [stop] if stop else []
                if stop.startswith(ASK_PERSON):
                    return result
                if stop.startswith(UNCONFIRMED):  # The simulated operator confirms no step.
                    break
                correction = self._diagnose(result).correction
            result.reached = truth.goal_holds(cell.world, trial.scenario.task.success)
        return result

    def mark(self, mark: Mark, **details: Any) -> float:
        now = self._cell.now
        self._feed(TaskEvent(now, mark, task_id=self._summaries[-1].task_id, **details))
        return now

    def execute(self, step: SkillCall, cancel: Event) -> SkillFailure | None:
        if step.skill == ASK_PERSON:
            self._request = step.text
            return None
        assert self._pipeline.scene is not None
        try:
            self._skills.run(step, self._pipeline.scene, cancel)
        except MotionError as error:
            return SkillFailure(str(error), str(error.fault))
        return None

    def scene(self) -> SceneGraph | None:
        return self._pipeline.scene

    def discard_scene(self) -> None:
        """Simulated time stands still between steps, so the latest scene is still true."""

    def staleness(self) -> str:
        return staleness(self._pipeline.scene, self._cell.now, self._settings.summary.stale_after)

    def take_check(self, ended: float) -> StepCheck:
        return self._reasoner.check_step(self._summaries[-1])

    def scene_at(self, ended: float) -> SceneGraph | None:
        return self._pipeline.scene

    def _feed(self, item: Reading | TaskEvent) -> None:
        if self._sound or not isinstance(item, AudioChunk):
            if self._record:
                self._record(item)
            self._summaries += self._pipeline.feed(item)

    def _diagnose(self, result: TrialResult) -> Diagnosis:
        result.summaries.append(self._summaries[-1])
        result.diagnoses.append(self._reasoner.diagnose(self._summaries[-1]))
        return result.diagnoses[-1]

    def _correct(self, steps: tuple[SkillCall, ...]) -> str:
        """Approves the plan for the present scene. Returns why it stopped early, if it did."""
        self._cell.wait(FRAME_TIME)
        self._request = ""
        state, reason = CorrectionExecutor(self, timeout=0).run(steps, self._pipeline.scene)
        if self._request:
            self._cell.wait(PAUSE)
            reason = "" if operator_will_do(self._request) else f"{ASK_PERSON}: {self._request}"
        elif state is CorrectionState.WAITING:
            reason = f"{UNCONFIRMED}: {reason}"
        self.mark(Mark.TASK_END)
        return reason
