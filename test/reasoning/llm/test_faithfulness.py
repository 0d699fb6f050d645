"""Which of the LLM's explanations are shown."""

import pytest
from reasoning.llm_inputs import SERVE, run
from reasoning.scripted_server import says
from reasoning.toy_cell import ToyCell

from reflect_ros.model.diagnosis import Author
from reflect_ros.model.task import Task


@pytest.mark.parametrize(
    "text",
    [
        "The robot successfully picked up the apple but dropped it.",
        "The apple fell, so the robot did not fully succeed.",
        "The robot moved in order to put the apple in the bowl, and it slipped.",
    ],
)
def test_a_fair_paraphrase_is_shown(server, text):
    assert server.reasoner(says(text)).diagnose(run()).explanation == text


def run_plan(goal, *steps, does=""):
    cell = ToyCell({"apple": "on table", "lemon": "on table", "bowl": "on table"})
    for step in steps:
        cell.run(step, does=does)
    return cell.summary(Task(success=goal, plan=steps))


MISSED, STOPPED = run(mishap="miss"), run(mishap="stop")
SWAPPED = run_plan("apple is held", "pick up apple", does="pick up lemon")
REVERSED = run_plan(SERVE.success, *reversed(SERVE.plan))
MISTAKEN = run_plan(SERVE.success, "pick up apple", "put apple in sink")
FORGOTTEN = run_plan("faucet is off", "toggle on faucet", "open drawer")


@pytest.mark.parametrize(
    ("summary", "fair", "unfair"),
    [
        (run(), "The apple was in the gripper, but fell.", "The apple is on top of the table."),
        (run(), "The robot lost the apple.", "The robot did not drop the apple."),
        (run(), "The apple fell on the table.", "The robot dropped the apple into the bowl."),
        (
            MISSED,
            "The robot put the apple on the table instead of in the bowl.",
            "The apple is inside the bowl, not on top of the table.",
        ),
        (
            STOPPED,
            "The task failed due to a protective stop.",
            "A protective stop halted the robot due to the presence of the bowl.",
        ),
        (
            SWAPPED,
            "The robot picked up the lemon rather than the apple.",
            'The robot took the apple instead of the lemon during step 1 ("pick up apple").',
        ),
        (
            REVERSED,
            "The robot must pick up the apple before it puts it in the bowl.",
            "The robot must put the apple in the bowl before it picks up the apple.",
        ),
        (
            MISTAKEN,
            "The plan should put the apple in the bowl instead of the sink.",
            "The plan should put the apple in the sink instead of the bowl.",
        ),
        (
            FORGOTTEN,
            "The plan lacks a step to turn off the faucet, so the faucet is still on.",
            "The plan lacks a step to turn off the faucet, so the faucet is off.",
        ),
    ],
)
def test_an_explanation_must_give_the_cause_the_right_way_round(server, summary, fair, unfair):
    reasoner = server.reasoner(says(fair), says(unfair))
    assert reasoner.diagnose(summary).explanation == fair
    assert reasoner.diagnose(summary).explained_by is Author.EVIDENCE
