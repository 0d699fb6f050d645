"""Asks the LLM for a correction when search finds none."""

import re
from collections.abc import Sequence

from reflect_ros.reasoning.llm.backends.request import Request, within_budget
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.llm.prompts.context import describe
from reflect_ros.reasoning.replay import Timeline

PLAN_TOKENS = 160


def propose_plan(
    llm: Conversation, explanation: str, timeline: Timeline, skills: Sequence[str]
) -> list[str]:
    """Steps in plain English. They are not yet grounded or validated."""
    task, domain = timeline.grounded.summary.task, timeline.domain
    prompt = "\n".join((
        f"Goal: {task.success or task.name}",
        f"Plan that failed: {'; '.join(within_budget(task.plan, llm.caption_budget // 4))}",
        f"Why it failed: {explanation}",
        f"State now: {'. '.join(within_budget(describe(timeline.world), llm.caption_budget // 2))}",
        f"Skills: {'; '.join(domain.skills[skill].wordings[0] for skill in skills)}",
        "Write the steps that reach the goal from the state now, one a line, and nothing else.",
    ))  # fmt: skip
    answer = llm.ask(
        Request("correction", "You plan for a robot with one gripper.", prompt, PLAN_TOKENS)
    )
    lines = (re.sub(r"^[\s\d.)*-]+", "", line) for line in re.split(r"[\n;]", answer or ""))
    return [line for line in lines if line and not line.endswith(":")]
