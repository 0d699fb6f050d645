"""What the default method asks of the LLM. Each function is at most one call."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reflect_ros.model.diagnosis import Cause
from reflect_ros.model.files.yaml_file import one_line
from reflect_ros.model.scene import Target
from reflect_ros.model.summary import Keyframe, clock
from reflect_ros.reasoning.diagnosis.finding import Finding, kind_of
from reflect_ros.reasoning.diagnosis.unknowns import Question
from reflect_ros.reasoning.diagnosis.verdict import worded
from reflect_ros.reasoning.domain.beliefs import NEIGHBOURS, BeliefState
from reflect_ros.reasoning.domain.facts import Fact, listed, sentence, the
from reflect_ros.reasoning.domain.library import Library
from reflect_ros.reasoning.language.wordings import Action
from reflect_ros.reasoning.llm.backends.request import Request, within_budget
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.llm.faithfulness import rejection_reason
from reflect_ros.reasoning.replay.grounded_task import GroundedStep
from reflect_ros.reasoning.replay.timeline import Timeline

EXPLAINING = (
    "You edit reports of why a robot's task failed, for its operator. Give the whole report back "
    "as one fluent sentence. Keep its words and their order where you can, and add nothing."
)
LOCAL_CAPTION_TOKENS, SERVER_CAPTION_TOKENS = 90, 1500
EXPLANATION_TOKENS, PLAN_TOKENS = 90, 160
MAX_PICTURES, MAX_FIELDS = 3, 6
NONE = "none"
_PREAMBLE = re.compile(r"^(report: |the report (states|says|indicates) that )", re.IGNORECASE)
_ENTAILED = {"entailment": True, "contradiction": False}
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


def explain(llm: Conversation, found: Finding, timeline: Timeline) -> str | None:
    """The LLM's explanation, if the evidence bears it out."""
    lines, pictures = [f"Report: {found.explanation}"], tuple[bytes, ...]()
    if llm.settings.base_url:  # They slow the embedded model down, and lead it astray.
        task = timeline.grounded.summary.task
        captions, pictures = _keyframes(llm, found, timeline)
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


def judge(
    llm: Conversation, questions: Sequence[Question], timeline: Timeline
) -> dict[Question, bool]:
    """Answers what no rule can, and only where something was seen that bears on it."""
    asked = [(q, seen) for q in questions if (seen := _bearing_on(q, timeline))][:MAX_FIELDS]
    if not asked:
        return {}
    # Asked whether a claim is true, a small model says yes. Asked for entailment, it is careful.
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


def choose_skills(llm: Conversation, nearest: dict[str, Action]) -> dict[str, Action]:
    """Keeps the embedding's uncertain matches that the LLM makes too."""
    fields = {f"step {n}": text for n, text in enumerate(list(nearest)[:MAX_FIELDS], 1)}
    skills = {text: action.skill.text(action.args) for text, action in nearest.items()}
    prompt = "\n".join(
        f'{key}: Does "{text}" mean the same as "{skills[text]}"?' for key, text in fields.items()
    )
    options = dict.fromkeys(fields, ("same", "different"))
    answers = llm.choose("grounding", "You compare robot commands.", prompt, options) or {}
    return {fields[key]: nearest[fields[key]] for key, value in answers.items() if value == "same"}


def name_cause(llm: Conversation, found: Finding, timeline: Timeline) -> Finding:
    """Where rules find no cause. Causes that rules would have noticed are not offered."""
    causes = (Cause.NO_EFFECT, Cause.MISPLACED, Cause.MISSING_STEP, Cause.WRONG_STEP, Cause.OTHER)
    summary = timeline.grounded.summary
    options = [cause for cause in causes if summary.subgoals or kind_of(cause) == "execution"]
    prompt = "\n".join((
        f"Goal: {summary.task.success}",
        f"Plan: {'; '.join(within_budget(summary.task.plan, llm.caption_budget // 4))}",
        *_keyframes(llm, found, timeline)[0],
        f"Finding: {found.explanation}",
        "Causes: " + "; ".join(f"{cause}: {CAUSES[cause]}" for cause in options),
    ))  # fmt: skip
    answer = llm.choose("cause", "You find why a robot's task failed.", prompt, {"cause": options})
    cause = Cause(answer["cause"]) if answer else Cause.OTHER
    return replace(found, failure=replace(found.failure, cause=cause, kind=kind_of(cause)))


def propose_plan(
    llm: Conversation, explanation: str, timeline: Timeline, skills: Sequence[str]
) -> list[str]:
    """Steps in plain English. They are neither grounded nor proved yet."""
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


def describe(world: BeliefState, things: Sequence[str] | None = None) -> list[str]:
    """What was seen, without the relations that depend on the view."""
    facts = (
        fact
        for slot, belief in world.beliefs.items()
        if belief.seen and slot[1] != NEIGHBOURS
        for fact in world.at(slot)
    )
    return [str(f) for f in dict.fromkeys(facts) if things is None or {*f.things} & {*things}]


def _bearing_on(question: Question, timeline: Timeline) -> str:
    if isinstance(question, GroundedStep):
        world = timeline.records[question].after
        return listed(describe(world, question.mentions)) if question.subgoal.scene else ""
    world, library = timeline.world, timeline.domain.library
    if timeline.grounded.summary.final_scene is None:
        return ""
    if not isinstance(question, Fact):
        return listed(describe(world, timeline.domain.names.mentioned(question)))
    # A fact is left to the LLM only where the scene tells the object's state in unfamiliar words.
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


def _keyframes(
    llm: Conversation, found: Finding, timeline: Timeline
) -> tuple[list[str], tuple[bytes, ...]]:
    """The captions that fit and a few pictures, the nearest to the failure first."""
    failure = found.failure
    frames = sorted(
        timeline.grounded.summary.keyframes, key=lambda frame: abs(frame.time - failure.time)
    )
    budget = (
        min(SERVER_CAPTION_TOKENS, llm.caption_budget // 2)
        if llm.settings.base_url
        else LOCAL_CAPTION_TOKENS
    )
    by_text: dict[str, Keyframe] = {}
    for frame in frames:
        by_text.setdefault(_about(frame, failure.culprits), frame)
    kept = within_budget([text for text in by_text if text], budget)
    lines = [
        f"At {clock(by_text[t].time)}: {t}" for t in sorted(kept, key=lambda t: by_text[t].time)
    ]
    pictures = [frame.scene.picture for frame in frames if frame.scene and frame.scene.picture]
    return lines, tuple(pictures[:MAX_PICTURES]) if llm.settings.vision else ()


def _about(frame: Keyframe, things: Sequence[str]) -> str:
    """The sentences of a caption's observations that concern some objects."""
    seen = re.split(r"\w+ observation: ", frame.caption, flags=re.IGNORECASE)[1:]
    parts = (part.strip(" .") for section in seen for part in section.split(". "))
    return ". ".join(
        p for p in parts if not things or any(thing in p.casefold() for thing in things)
    )
