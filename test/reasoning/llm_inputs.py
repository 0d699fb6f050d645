"""A question and an episode to put to any LLM."""

from reasoning.toy_cell import ToyCell

from reflect_ros.model.task import Task
from reflect_ros.reasoning.llm.backends.request import Request

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = Request("test", "Answer briefly.", "What is the capital of France?", 60)
SERVE = Task(success="apple is in bowl", plan=("pick up apple", "put apple in bowl"))


def run(task=SERVE, mishap="drop", states=None):
    cell = ToyCell({"apple": "on table", "bowl": "on table"}, states or {})
    cell.run("pick up apple")
    cell.run("put apple in bowl", mishap)
    return cell.summary(task)
