"""Grounds steps with no listed wording: the embedding suggests, and evidence or LLM confirms."""

from itertools import product

from reflect_ros.model.diagnosis import SkillCall
from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.reasoning.domain import Names
from reflect_ros.reasoning.language import Action, Embedder, match_wording
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.llm.prompts.skill_match import choose_skills
from reflect_ros.reasoning.replay import GroundedStep, Timeline

# Cosine similarities. Steps that mean something else reach 0.8, and true paraphrases start at 0.65.
SURE, PLAUSIBLE = 0.82, 0.65


def match_by_meaning(
    timeline: Timeline, embedder: Embedder, llm: Conversation
) -> dict[str, Action]:
    """The skill found for each ungrounded step, keyed by the step's text."""
    matches: dict[str, Action] = {}
    unsure: dict[str, Action] = {}
    for step in (step for step in timeline.grounded.steps if not step.operator):
        text = step.subgoal.action
        try:
            ranked = embedder.resembling(text, timeline.domain.names)
        except ModelUnavailableError as error:
            llm.limits.append(f"{error}; see reasoning.embedding_model.")
            return {}
        fitting = (a for a, score in ranked if score >= SURE or _is_supported(a, step, timeline))
        if action := next(fitting, None):
            matches[text] = action
        elif ranked and ranked[0][1] >= PLAUSIBLE and ranked[0][0].skill.effects:
            unsure[text] = ranked[0][0]
    return (choose_skills(llm, unsure) if unsure else {}) | matches


def as_call(line: str, names: Names, embedder: Embedder) -> SkillCall:
    """Grounds a line of the LLM's plan. On failure the call has no skill, and fails validation."""
    action = match_wording(line, names.library)
    if action is None:
        action = next((a for a, score in embedder.resembling(line, names) if score >= SURE), None)
    meanings = [names.meanings(arg) for arg in action.args] if action else []
    if action is None or any(len(meaning) != 1 for meaning in meanings):
        return SkillCall("")
    return SkillCall(action.name, tuple(meaning[0] for meaning in meanings))


def _is_supported(action: Action, step: GroundedStep, timeline: Timeline) -> bool:
    """Whether the skill's effect was seen to come about, or is one that the task needs."""
    grounded, record = timeline.grounded, timeline.records[step]
    choices = product(*map(timeline.domain.names.meanings, action.args))
    interpretations = (timeline.domain.operator(action.name, args).effects for args in choices)
    later = (s.operator for s in grounded.steps if s.number > step.number and s.operator)
    needed = {
        ~obstacle.key_fact for op in later for obstacle in op.obstacles if obstacle.key_fact.negated
    }
    needed |= {fact for goal in grounded.goals for fact in goal}
    return any(
        not record.before.all_hold(effects)
        and all(fact in needed or record.after.shows(fact) for fact in effects)
        for effects in interpretations
    )
