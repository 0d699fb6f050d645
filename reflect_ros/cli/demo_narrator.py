"""Shows the demo as it happens, and approves each correction as a user would."""

import time
from queue import Empty, SimpleQueue
from typing import Any

from reflect_ros.cli.terminal import console, show_diagnosis
from reflect_ros.launching.supervisor import Supervisor
from reflect_ros.messages import channels
from reflect_ros.model.approval import MOST_CORRECTIONS, SUPPORTS
from reflect_ros.model.diagnosis import Correction, CorrectionState, Diagnosis, StepCheck, Verdict
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.summary import Keyframe, clock
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.nodes.support import BackgroundNode, listen
from reflect_ros.sim.scenario import operator_will_do

# Long enough for a first run to download and convert its models.
LONGEST_SILENCE = 1800.0
SHOWN: tuple[channels.Channel[Any], ...] = (
    channels.TASK,
    channels.KEYFRAMES,
    channels.STEP_CHECKS,
    channels.DIAGNOSIS,
    channels.CORRECTION,
)


class Narrator:
    def __init__(self, background: BackgroundNode) -> None:
        self._background = background
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._facts: list[str] = []
        self._start = self._latest = 0.0
        self._approvals = self._refusals = 0
        for channel in SHOWN:
            listen(background.node, channel, self._inbox.put)

    def follow(self, supervisor: Supervisor) -> bool:
        """Returns when the demo has ended, and says whether the goal was confirmed."""
        started, last_message = dict(supervisor.children), time.monotonic()
        while time.monotonic() - last_message < LONGEST_SILENCE:
            try:
                if (confirmed := self._show(self._inbox.get(timeout=0.2))) is not None:
                    return confirmed
                last_message = time.monotonic()
            except Empty:
                if gone := [name for name, child in started.items() if child.poll() is not None]:
                    console.print(f"The {gone[0]} node has exited; the log says why.", style="red")
                    return False
        console.print("The nodes have gone quiet; see the log.", style="red")
        return False

    def _show(self, value: object) -> bool | None:
        match value:
            case TaskEvent(mark=Mark.TASK_START, task=task):
                self._start = value.stamp
                console.print(f"\nTask: {task.name}\nGoal: {task.success}\n", style="bold")
            case TaskEvent(mark=Mark.STEP_START):
                console.print(
                    f"{clock(value.stamp - self._start)}  {value.step}", style="bold cyan"
                )
            case Keyframe():
                self._show_keyframe(value)
            case StepCheck(verdict=Verdict.FAILURE):
                console.print(f"       step {value.step} failed: {value.reason}", style="red")
            case Diagnosis():
                console.print()
                show_diagnosis(value)
                if not value.correction or self._approvals == MOST_CORRECTIONS:
                    return value.verdict is Verdict.SUCCESS
            case Correction(state=CorrectionState.PROPOSED):
                return self._approve(value)
            case Correction(state=CorrectionState.WAITING):
                console.print(f"\nThe robot needs a person: {value.reason}", style="yellow")
                if not operator_will_do(value.reason):
                    return False
                console.print(
                    f"The operator has done it. {self._background.approve(value.plan_id)[1]}"
                )
        return None

    def _approve(self, plan: Correction) -> bool | None:
        accepted, message = self._background.approve(plan.plan_id)
        console.print(f"\nApproving plan {plan.plan_id}. {message}\n", style="bold")
        self._approvals += accepted
        self._refusals += not accepted
        replanning = "afresh" in message and self._refusals <= MOST_CORRECTIONS
        return None if accepted or replanning else False

    def _show_keyframe(self, frame: Keyframe) -> None:
        """Prints what changed. A sound is named when it ends, so its keyframe has an old scene."""
        facts = self._facts
        if frame.scene and frame.time >= self._latest:
            facts, self._latest = _facts(frame.scene), frame.time
        changes = [
            *(f"felt: {event.replace('_', ' ')}" for event in frame.events),
            *(f"heard: {sound}" for sound in frame.sounds),
            *(fact for fact in facts if fact not in self._facts),
        ]
        self._facts = facts
        if changes:
            console.print(f"{clock(frame.time)}    {'; '.join(changes)}")


def _facts(scene: SceneGraph) -> list[str]:
    return [
        *(f"{thing.name} is {state}" for thing in scene.objects for state in thing.states),
        *(str(relation) for relation in scene.relations if relation.predicate in SUPPORTS),
        *([f"the gripper holds {scene.held}"] if scene.held else []),
    ]
