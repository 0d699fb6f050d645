"""In: a `Finding`, or a question that the rules left open. Out: the LLM's checked answer.

`prompts/` holds the questions, `backends/` the models, and `paper.py` the published method.
"""

from reflect_ros.reasoning.llm.backends.local import LocalModel
from reflect_ros.reasoning.llm.backends.request import PING, UNAVAILABLE, Backend, LlmError
from reflect_ros.reasoning.llm.backends.selection import open_backend
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.llm.grounding import as_call, match_by_meaning
from reflect_ros.reasoning.llm.paper import correct_as_published, explain_as_published
from reflect_ros.reasoning.llm.prompts.cause import name_cause
from reflect_ros.reasoning.llm.prompts.correction_plan import propose_plan
from reflect_ros.reasoning.llm.prompts.explanation import EXPLAINING, explain
from reflect_ros.reasoning.llm.prompts.judgement import judge
from reflect_ros.reasoning.llm.prompts.state_groups import propose_states

__all__ = [
    "EXPLAINING",
    "PING",
    "UNAVAILABLE",
    "Backend",
    "Conversation",
    "LlmError",
    "LocalModel",
    "as_call",
    "correct_as_published",
    "explain",
    "explain_as_published",
    "judge",
    "match_by_meaning",
    "name_cause",
    "open_backend",
    "propose_plan",
    "propose_states",
]
