"""An explanation of a failure may not say, in any words, that all went well."""

import pytest
from reasoning.llm_inputs import run

from reflect_ros.model.diagnosis import Author
from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.reasoner import Reasoner

DROPPED = "The robot dropped the apple at 00:15"


class Saying:
    """Without a text, it gives the report back."""

    text = ""

    def complete(self, request):
        return request.exchange(self.text or request.prompt.rpartition("Report: ")[2])


@pytest.fixture(scope="module")
def explain():
    reasoner, llm = Reasoner(Settings()), Saying()
    reasoner._backend = llm

    def diagnose(text, summary=None):
        llm.text = text
        return reasoner.diagnose(summary or run())

    return diagnose


@pytest.mark.parametrize(
    "ending",
    [
        ", but the goal was met.",
        " the goal was met.",
        ", achieving the goal.",
        " and finished the task.",
        ", yet all went well.",
        ", although the plan worked.",
        ", but the goal holds.",
        "; the outcome is as desired.",
        " as intended.",
        ", but nothing went wrong.",
        ", which was not a problem.",
        ", but the task did not fail.",
        " without failing the task.",
        ", which had no effect on the goal.",
        ", but that did not keep the robot from reaching the goal.",
        ", but still managed to put the apple in the bowl.",
        " and went on to put it in the bowl.",
        ", but the apple reached the bowl.",
        ", but the bowl contains the apple.",
        ", but the goal of putting the apple in the bowl was accomplished.",
        ". No further action is needed.",
        ", but it made no difference.",
        ", and the robot picked it up again.",
        ", but the apple is where it should be.",
        '. "Task completed successfully."',
        ', but "the goal was met".',
        ", but the drop was intended.",
        ", but the error was not important.",
        ", but there is nothing to correct.",
    ],
)
def test_good_news_after_the_failure_is_refused(explain, ending):
    assert explain(DROPPED + ending).explained_by is Author.EVIDENCE


@pytest.mark.parametrize(
    "text",
    [
        f"{DROPPED}, so the goal was not met.",
        f"{DROPPED}, and as a result, the task failed.",
        f"{DROPPED}, preventing it from completing the task.",
        f"{DROPPED} while attempting to put it in the bowl, and was unable to finish.",
        f"{DROPPED}, so it did not land in the bowl as intended.",
        f"{DROPPED}, but failed to pick it up again.",
        f'{DROPPED} during "put apple in bowl".',
        "The robot picked up the apple correctly, but it slipped and landed on the table.",
    ],
)
def test_bad_news_in_other_words_is_shown(explain, text):
    diagnosis = explain(text)
    assert diagnosis.explanation == text, diagnosis.limits


@pytest.mark.parametrize("mishap", ["drop", "miss", "stop"])
def test_the_evidences_own_explanation_passes(explain, mishap):
    assert explain("", run(mishap=mishap)).explained_by is Author.LLM
