"""Asks the LLM to reword the rules' explanation of a failure."""

import re

from reflect_ros.model.files.yaml_file import one_line
from reflect_ros.reasoning.diagnosis import Finding
from reflect_ros.reasoning.domain import sentence
from reflect_ros.reasoning.llm.backends.request import Request
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.llm.faithfulness import rejection_reason
from reflect_ros.reasoning.llm.prompts.context import near_failure
from reflect_ros.reasoning.replay import Timeline

EXPLANATION_TOKENS = 90

EXPLAINING = (
    "You edit reports of why a robot's task failed, for its operator. Give the whole report back "
    "as one fluent sentence. Keep its words and their order where you can, and add nothing."
)
_PREAMBLE = re.compile(r"^(report: |the report (states|says|indicates) that )", re.IGNORECASE)


def explain(llm: Conversation, found: Finding, timeline: Timeline) -> str | None:
    """The LLM's explanation, or None if there is none or it fails the faithfulness check."""
    lines, pictures = [f"Report: {found.explanation}"], tuple[bytes, ...]()
    if llm.settings.base_url:  # Captions make the embedded model slower and less accurate.
        task = timeline.grounded.summary.task
        captions, pictures = near_failure(llm, found, timeline)
        lines = [f"Goal: {task.success or task.name}", *captions, *lines]
    prompt = "\n".join(lines)
    answer = llm.ask(Request("explanation", EXPLAINING, prompt, EXPLANATION_TOKENS, None, pictures))
    if answer is None:
        return None
    text = sentence(_PREAMBLE.sub("", re.sub(r'^"([^"]+)"$', r"\1", one_line(answer))))
    if reason := rejection_reason(text, found, timeline):
        llm.reject("explanation", reason)
        return None
    return text
