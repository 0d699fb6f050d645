"""Loading the skill library, and extending it."""

import pytest
from reasoning.attempts import (
    NO_LLM,
    attempt,
    texts,
)

from reflect_ros.model.errors import InputError
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.reasoner import Reasoner


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("skills: {buff: {args: [a], wordings: ['buff {b}']}}", "must name each of the args"),
        (
            "skills: {buff: {args: [a], wordings: ['buff {a}'], effects: [shiny]}}",
            "not of the form",
        ),
        ("kinds: {press: {states: [mood]}}", "no group of states `mood`"),
        ("skils: {}", "skils: unknown name"),
    ],
)
def test_a_bad_library_file_is_named(tmp_path, content, message):
    (path := tmp_path / "mine.yaml").write_text(content)
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        load_library((path,))


def test_a_skill_that_the_library_lacks_is_refused():
    with pytest.raises(InputError, match="`juggle` is not in the skill library"):
        Reasoner(Settings(cell={"skills": ["juggle"]}))


def test_users_extend_the_library(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(
        "skills:\n"
        "  pick_up: {wordings: ['yoink {object}']}\n"
        "  polish:\n"
        "    args: [object]\n"
        "    wordings: ['polish {object}']\n"
        "    needs: ['{object} is held']\n"
        "    effects: ['{object} is shiny']\n"
        "states: {finish: {dull: [], shiny: []}}\n"
    )
    cell = {"skills": ["pick_up", "put_on", "polish"]}
    reasoner = Reasoner(Settings(llm=NO_LLM, reasoning={"library": [path]}, cell=cell))
    task = Task(success="apple is shiny", plan=("yoink apple",))
    toy = attempt(task, states={"apple": "dull"}, instead={1: "pick up apple"})
    diagnosis = reasoner.diagnose(toy.summary(task))
    assert diagnosis.failure.cause == "missing_step"
    assert texts(diagnosis) == ["polish apple", "put apple on table"]
