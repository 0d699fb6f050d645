"""The real episode's task: an apple is set on an upturned bowl."""

from reflect_ros.model.settings import Settings
from reflect_ros.recording.task_file import TaskFile

SETTINGS = Settings.model_validate({"llm": {"enabled": False}})
MISPLACED = ("failure", "misplaced", 2)
PICK, PUT_IN, PUT_ON = "pick up apple", "put apple inside bowl", "put apple on top of bowl"


def task(goal="apple is inside bowl", steps=(PICK, PUT_IN), times=(42.5, 69.8)):
    plan = [{"do": step, "until": until} for step, until in zip(steps, times, strict=False)]
    return TaskFile(success=goal, objects=["red apple", "dark blue bowl"], plan=plan)


def answer(result):
    failure = result.diagnosis.failure
    return (result.diagnosis.verdict, failure and failure.cause, failure and failure.step)
