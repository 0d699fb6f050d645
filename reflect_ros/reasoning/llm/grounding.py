"""Steps with no listed wording. The embedding suggests; the episode or the LLM must agree."""

from itertools import product

from reflect_ros.model.diagnosis import SkillCall
from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.reasoning.domain.names import Names
from reflect_ros.reasoning.language.similarity import Embedder
from reflect_ros.reasoning.language.wordings import Action, match_wording
from reflect_ros.reasoning.llm import prompts
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.replay.grounded_task import Step
from reflect_ros.reasoning.replay.timeline import Timeline

# Cosine similarities. Steps that mean something else reach 0.8, and true paraphrases start at 0.65.
SURE, PLAUSIBLE = 0.82, 0.65


def match_by_meaning(
    timeline: Timeline, embedder: Embedder, llm: Conversation
) -> dict[str, Action]:
    matches: dict[str, Action] = {}
    unsure: dict[str, Action] = {}
    for step in (step for step in timeline.episode.steps if not step.operator):
        text = step.subgoal.action
        try:
            ranked = embedder.resembling(text, timeline.domain.names)
        except ModelUnavailableError as error:
            llm.limits.append(f"{error}; see reasoning.embedding_model.")
            return {}
        fitting = (a for a, score in ranked if score >= SURE or _is_borne_out(a, step, timeline))
        if action := next(fitting, None):
            matches[text] = action
        elif ranked and ranked[0][1] >= PLAUSIBLE and ranked[0][0].skill.effects:
            unsure[text] = ranked[0][0]
    return (prompts.choose_skills(llm, unsure) if unsure else {}) | matches


def as_call(line: str, names: Names, embedder: Embedder) -> SkillCall:
    """A proposed step as a call. One that cannot be grounded names no skill, and is refused."""
    action = match_wording(line, names.library)
    if action is None:
        action = next((a for a, score in embedder.resembling(line, names) if score >= SURE), None)
    meanings = [names.meanings(arg) for arg in action.args] if action else []
    if action is None or any(len(meaning) != 1 for meaning in meanings):
        return SkillCall("")
    return SkillCall(action.name, tuple(meaning[0] for meaning in meanings))


def _is_borne_out(action: Action, step: Step, timeline: Timeline) -> bool:
    """Whether the skill's effect was seen to come about, or is one that the task needs."""
    episode, record = timeline.episode, timeline.records[step]
    choices = product(*map(timeline.domain.names.meanings, action.args))
    readings = (timeline.domain.operator(action.name, args).effects for args in choices)
    later = (s.operator for s in episode.steps if s.number > step.number and s.operator)
    needed = {~obstacle.crux for op in later for obstacle in op.obstacles if obstacle.crux.negated}
    needed |= {fact for goal in episode.goals for fact in goal}
    return any(
        not record.before.all_hold(effects)
        and all(fact in needed or record.after.shows(fact) for fact in effects)
        for effects in readings
    )
