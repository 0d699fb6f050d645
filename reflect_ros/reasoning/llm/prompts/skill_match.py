"""Asks the LLM whether a step means the skill that its embedding suggests."""

from reflect_ros.reasoning.language import Action
from reflect_ros.reasoning.llm.conversation import MAX_FIELDS, Conversation


def choose_skills(llm: Conversation, nearest: dict[str, Action]) -> dict[str, Action]:
    """Keeps the embedding's uncertain matches that the LLM confirms."""
    fields = {f"step {n}": text for n, text in enumerate(list(nearest)[:MAX_FIELDS], 1)}
    skills = {text: action.skill.text(action.args) for text, action in nearest.items()}
    prompt = "\n".join(
        f'{key}: Does "{text}" mean the same as "{skills[text]}"?' for key, text in fields.items()
    )
    options = dict.fromkeys(fields, ("same", "different"))
    answers = llm.choose("grounding", "You compare robot commands.", prompt, options) or {}
    return {fields[key]: nearest[fields[key]] for key, value in answers.items() if value == "same"}
