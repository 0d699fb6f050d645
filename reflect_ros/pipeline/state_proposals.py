"""Candidate states from the LLM, for the objects of a task that the skill library lacks."""

from reflect_ros.model.scene import ProposedStates
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.language import targets
from reflect_ros.reasoning.reasoner import Reasoner


def proposals(task: Task, reasoner: Reasoner, settings: Settings) -> list[ProposedStates]:
    if not (settings.llm.enabled and settings.perception.state_model):
        return []
    known = targets(task, settings)
    return [
        ProposedStates(target.name, target.states[0])
        for target in reasoner.propose_states(known)
        if target not in known
    ]
