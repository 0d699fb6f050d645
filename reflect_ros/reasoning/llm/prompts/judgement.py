"""Asks the LLM whether a claim holds that the rules cannot decide."""

from collections.abc import Sequence

from reflect_ros.reasoning.diagnosis import Question, worded
from reflect_ros.reasoning.domain import Fact, listed
from reflect_ros.reasoning.llm.conversation import MAX_FIELDS, Conversation
from reflect_ros.reasoning.llm.prompts.context import describe
from reflect_ros.reasoning.replay import GroundedStep, Timeline

_ENTAILED = {"entailment": True, "contradiction": False}


def judge(
    llm: Conversation, questions: Sequence[Question], timeline: Timeline
) -> dict[Question, bool]:
    """The LLM's yes or no to each question for which there are relevant observations."""
    asked = [(q, seen) for q in questions if (seen := _bearing_on(q, timeline))][:MAX_FIELDS]
    if not asked:
        return {}
    # Asked whether a claim is true, a small model says yes. It does better on entailment.
    fields = {f"relation {number}": question for number, (question, _) in enumerate(asked, 1)}
    pairs = (
        f"{number}. Premise: {seen}.\nHypothesis: {worded(question)}."
        for number, (question, seen) in enumerate(asked, 1)
    )
    prompt = "\n".join(
        (*pairs, "Does the premise entail the hypothesis, contradict it, or neither?")
    )
    options = dict.fromkeys(fields, (*_ENTAILED, "neutral"))
    answers = llm.choose("judgement", "You do natural language inference.", prompt, options) or {}
    return {
        fields[key]: _ENTAILED[answer] for key, answer in answers.items() if answer in _ENTAILED
    }


def _bearing_on(question: Question, timeline: Timeline) -> str:
    """The observations that are relevant to a question. Empty if there are none."""
    if isinstance(question, GroundedStep):
        world = timeline.records[question].after
        return listed(describe(world, question.mentions)) if question.subgoal.scene else ""
    world, library = timeline.world, timeline.domain.library
    if timeline.grounded.summary.final_scene is None:
        return ""
    if not isinstance(question, Fact):
        return listed(describe(world, timeline.domain.names.mentioned(question)))
    # A fact is left to the LLM only if the object's observed state is not in the library.
    last_change = max(
        (s.subgoal.start for s in timeline.records if question.subject in s.mentions), default=0.0
    )
    return listed(
        fact
        for slot, belief in world.beliefs.items()
        if belief.seen and belief.time >= last_change and slot[0] == question.subject
        for fact in world.at(slot)
        if question.is_state and fact.is_state and not library.knows(fact.predicate)
    )
