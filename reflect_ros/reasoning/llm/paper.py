"""`method: paper`: the published progressive explanation, with the LLM at every step."""

from itertools import permutations

from reflect_ros.model.diagnosis import (
    Author,
    Cause,
    Diagnosis,
    Failure,
    FailureKind,
    SkillCall,
    Verdict,
)
from reflect_ros.model.summary import Subgoal, Summary, clock
from reflect_ros.reasoning.correction import CorrectionPlanner
from reflect_ros.reasoning.diagnosis import kind_of
from reflect_ros.reasoning.language import Embedder
from reflect_ros.reasoning.llm.backends.request import Request, within_budget
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.llm.prompts.cause import CAUSES
from reflect_ros.reasoning.llm.prompts.context import describe
from reflect_ros.reasoning.llm.prompts.correction_plan import propose_plan
from reflect_ros.reasoning.replay import Timeline

ROLE = "You analyse a robot's task from a log of what it did, saw and heard."
EXPLANATION_TOKENS = 250
MAX_TIMES = 40


def explain_as_published(llm: Conversation, timeline: Timeline) -> Diagnosis | None:
    """Assumes that the task failed, as the paper does. None if the LLM gives no usable answer."""
    summary = timeline.grounded.summary
    subgoals = [s.subgoal for s in timeline.grounded.steps if s.number >= summary.first_step]
    failed = None
    for subgoal in subgoals:
        prompt = f'Log: {subgoal.caption}\nDid the robot achieve the subgoal "{subgoal.action}"?'
        answer = llm.choose("subgoal check", ROLE, prompt, {"achieved": ("yes", "no")})
        if answer is None:
            return None
        if answer["achieved"] == "no":
            failed = subgoal
            break

    context = _execution_context(llm, summary, failed) if failed else _plan_context(llm, timeline)
    prompt = f"{context}\nExplain in two sentences at most what went wrong."
    explanation = llm.ask(Request("explanation", ROLE, prompt, EXPLANATION_TOKENS))
    if explanation is None or not subgoals:
        return None

    kind = FailureKind.EXECUTION if failed else FailureKind.PLANNING
    suspects = subgoals[: subgoals.index(failed) + 1] if failed else subgoals
    times = {clock(subgoal.end): subgoal for subgoal in suspects[-MAX_TIMES:]}
    causes = [cause for cause in Cause if kind_of(cause) is kind or cause is Cause.OTHER]
    prompt = "\n".join((
        *(f"{time}: {subgoal.action}" for time, subgoal in times.items()),
        f"Failure: {explanation}",
        "Causes: " + "; ".join(f"{cause}: {CAUSES[cause]}" for cause in causes),
        "When did it happen, and which cause fits?",
    ))  # fmt: skip
    answer = llm.choose("failure time", ROLE, prompt, {"time": list(times), "cause": causes})
    if answer is None:
        return None
    blamed = times[answer["time"]]
    culprits = timeline.domain.names.mentioned(explanation)
    failure = Failure(kind, Cause(answer["cause"]), blamed.step, blamed.end, culprits)
    return Diagnosis(Verdict.FAILURE, failure, " ".join(explanation.split()), Author.LLM)


def correct_as_published(
    llm: Conversation, explanation: str, planner: CorrectionPlanner, embedder: Embedder
) -> list[SkillCall]:
    """The LLM's plan, each line mapped to the nearest executable action."""
    domain = planner.domain
    lines = propose_plan(llm, explanation, planner.timeline, planner.skills)
    things = domain.names.mentioned(" ".join(lines))
    calls = [
        SkillCall(name, args, domain.skills[name].text(args))
        for name in planner.skills
        for args in permutations(things, len(domain.skills[name].args))
    ]
    if not lines or not calls:
        return []
    return [calls[index] for index in embedder.closest(lines, [call.text for call in calls])]


def _execution_context(llm: Conversation, summary: Summary, failed: Subgoal) -> str:
    earlier = [frame.caption for frame in reversed(summary.keyframes) if frame.time <= failed.end]
    log = "\n".join(reversed(within_budget(earlier, llm.caption_budget)))
    failure = f'The step "{failed.action}" failed at {clock(failed.end)}.'
    return f"Task: {summary.task.name}\nLog:\n{log}\n{failure}"


def _plan_context(llm: Conversation, timeline: Timeline) -> str:
    summary = timeline.grounded.summary
    steps = [f"{clock(subgoal.end)}: {subgoal.action}" for subgoal in summary.subgoals]
    state = within_budget(describe(timeline.world), llm.caption_budget // 2)
    return "\n".join((
        f"Task: {summary.task.name}",
        f"Goal: {summary.task.success}",
        "Plan, every step of which worked:",
        *within_budget(steps, llm.caption_budget // 2),
        f"Final state: {'. '.join(state)}",
        "The task failed all the same, so the plan is at fault.",
    ))  # fmt: skip
