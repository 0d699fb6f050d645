"""Works out which steps of the plan ran."""

from collections.abc import Mapping
from dataclasses import replace

from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.summary import Subgoal, Summary
from reflect_ros.reasoning.domain import plain
from reflect_ros.reasoning.language import Action

_FAULT_EVENTS = {Event.SLIP, Event.PROTECTIVE_STOP, Event.EMERGENCY_STOP, Event.COLLISION}


def with_interrupted_step(summary: Summary) -> Summary:
    """Adds the step that never ended, but only if it had a slip, a stop or a collision."""
    ended = summary.subgoals[-1].step if summary.subgoals else 0
    frames = [frame for frame in summary.keyframes if frame.step > ended and frame.action]
    if not any(_FAULT_EVENTS.intersection(frame.events) for frame in frames):
        return summary
    step = Subgoal(frames[0].step, frames[0].action, frames[0].time, summary.duration)
    return replace(summary, subgoals=(*summary.subgoals, step))


def unrun_steps(summary: Summary, actions: Mapping[str, Action | None]) -> list[Subgoal]:
    """The steps at the end of the plan that were never started."""

    def meaning(text: str) -> object:
        return (action.name, action.args) if (action := actions[text]) else plain(text)

    ran = [meaning(done.action) for done in summary.subgoals if done.step >= summary.first_step]
    plan = [meaning(text) for text in summary.task.plan]
    if not ran or ran[-1] not in plan:
        return []
    reached = 0
    for step in ran:
        reached += plan[reached : reached + 1] == [step]
    left = summary.task.plan[max(reached, plan.index(ran[-1]) + 1) :]
    if all(ran.count(step) >= plan.count(step) for step in map(meaning, left)):
        return []
    first, end = summary.subgoals[-1].step + 1, summary.duration
    return [Subgoal(number, text, end, end) for number, text in enumerate(left, first)]
