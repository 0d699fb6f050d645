"""Asks the LLM for the cause of a failure when the rules find none."""

from dataclasses import replace

from reflect_ros.model.diagnosis import Cause
from reflect_ros.reasoning.diagnosis import Finding, kind_of
from reflect_ros.reasoning.llm.backends.request import within_budget
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.llm.prompts.context import near_failure
from reflect_ros.reasoning.replay import Timeline

CAUSES = {
    Cause.DROPPED: "a held object fell",
    Cause.WRONG_OBJECT: "the robot acted on another object",
    Cause.BLOCKED: "something was in the way",
    Cause.OCCUPIED: "the place was taken",
    Cause.MISPLACED: "the object was put in the wrong place",
    Cause.NO_EFFECT: "the step changed nothing",
    Cause.SAFETY_STOP: "a collision or a stop",
    Cause.MISSING_STEP: "the plan lacks a step",
    Cause.WRONG_ORDER: "the plan's order is wrong",
    Cause.WRONG_STEP: "a step of the plan is wrong",
    Cause.AMBIGUOUS_STEP: "a step is vague",
    Cause.OTHER: "none of these",
}


def name_cause(llm: Conversation, found: Finding, timeline: Timeline) -> Finding:
    """The finding with the LLM's cause. Causes that the rules would detect are not offered."""
    causes = (Cause.NO_EFFECT, Cause.MISPLACED, Cause.MISSING_STEP, Cause.WRONG_STEP, Cause.OTHER)
    summary = timeline.grounded.summary
    options = [cause for cause in causes if summary.subgoals or kind_of(cause) == "execution"]
    prompt = "\n".join((
        f"Goal: {summary.task.success}",
        f"Plan: {'; '.join(within_budget(summary.task.plan, llm.caption_budget // 4))}",
        *near_failure(llm, found, timeline)[0],
        f"Finding: {found.explanation}",
        "Causes: " + "; ".join(f"{cause}: {CAUSES[cause]}" for cause in options),
    ))  # fmt: skip
    answer = llm.choose("cause", "You find why a robot's task failed.", prompt, {"cause": options})
    cause = Cause(answer["cause"]) if answer else Cause.OTHER
    return replace(found, failure=replace(found.failure, cause=cause, kind=kind_of(cause)))
