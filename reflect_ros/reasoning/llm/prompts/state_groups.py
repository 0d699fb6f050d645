"""Asks the LLM which states to detect for objects that are not in the library."""

from collections.abc import Sequence

from reflect_ros.model.scene import Target
from reflect_ros.reasoning.domain import Library, the
from reflect_ros.reasoning.llm.conversation import Conversation

NONE = "none"


def propose_states(
    llm: Conversation, targets: Sequence[Target], library: Library
) -> dict[str, tuple[str, ...]]:
    """For each object, the group of states that a camera is likeliest to see change."""
    groups = {
        " or ".join(group): tuple(group)
        for group in library.states.values()
        if not {*group} & {*library.unseeable}
    }
    options = {target.name: (NONE, *groups) for target in targets}
    prompt = "\n".join(f"Which states can {the(target.description)} be in?" for target in targets)
    instructions = f'You know everyday objects. Answer "{NONE}" for one that always looks the same.'
    answers = llm.choose("states", instructions, prompt, options) or {}
    return {name: groups[answer] for name, answer in answers.items() if answer != NONE}
