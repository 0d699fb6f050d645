"""Tasks, and attempts at them in the symbolic cell."""

from dataclasses import replace

from reasoning.toy_cell import ToyCell

from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.reasoner import Reasoner

NO_LLM = {"enabled": False}
REASONER = Reasoner(Settings(llm=NO_LLM))
STORE = Task(
    success="apple is in drawer and drawer is closed",
    plan=("open drawer", "pick up apple", "put apple in drawer", "close drawer"),
)
BOIL = Task(
    success="pot is filled with water and pot is on left burner and left burner is on",
    plan=(
        "pick up pot", "put pot in sink", "toggle on faucet", "toggle off faucet", "pick up pot",
        "put pot on left burner", "toggle on left burner",
    ),
)  # fmt: skip
SERVE = Task(success="apple is in bowl", plan=("pick up apple", "put apple in bowl"))
ON_TABLE = dict.fromkeys(("apple", "pear", "pot", "bowl"), "on table")


def attempt(task, mishaps=None, places=None, states=None, instead=None):
    cell = ToyCell(ON_TABLE | (places or {}), states or {})
    for number, step in enumerate(task.plan, 1):
        cell.run(step, (mishaps or {}).get(number, ""), (instead or {}).get(number, ""))
    return cell


def replanned(task, *steps):
    """Numbers stand for the task's own steps."""
    return replace(task, plan=tuple(task.plan[s - 1] if isinstance(s, int) else s for s in steps))


def texts(diagnosis):
    return [call.text for call in diagnosis.correction]
