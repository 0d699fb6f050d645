"""Runs the stages: from a summary to a verdict, a cause, a correction and an explanation."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from reflect_ros.model.diagnosis import Author, Diagnosis, SkillCall, StepCheck, Verdict
from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.reasoning.correction import CorrectionPlanner, load_planner
from reflect_ros.reasoning.diagnosis import (
    Assessment,
    Finding,
    assess,
    check_last_step,
    unwatched,
    worded,
)
from reflect_ros.reasoning.domain import Names, listed, load_library, require_skills
from reflect_ros.reasoning.language import Action, Embedder
from reflect_ros.reasoning.llm import (
    EXPLAINING,
    Backend,
    Conversation,
    LlmError,
    as_call,
    correct_as_published,
    explain,
    explain_as_published,
    judge,
    match_by_meaning,
    name_cause,
    open_backend,
    propose_plan,
    propose_states,
)
from reflect_ros.reasoning.replay import Timeline, ground, with_obstructions

# A diagnosis makes at most three LLM calls: two for what the rules cannot decide, one to explain.
DECIDING_CALLS = 2
logger = logging.getLogger(__name__)

OnVerdict = Callable[[Diagnosis], None]


class Reasoner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._library = load_library(settings.reasoning.library)
        require_skills(self._library, settings.cell.skills)
        self._embedder = Embedder(settings.reasoning.embedding_model, self._library)
        self._states: dict[str, tuple[str, ...]] = {}

    def warm_up(self) -> None:
        """Loads the planner and the models now, so that the first diagnosis does not wait."""
        load_planner()
        try:
            if self._backend:
                self._backend.warm_up(EXPLAINING)
            if self._settings.method == "paper":  # The default seldom needs the embedder.
                self._embedder.warm_up()
        except (LlmError, ModelUnavailableError) as error:
            logger.warning("%s", error)

    def check_step(self, summary: Summary) -> StepCheck:
        """Whether the latest step had its effect. No model is run."""
        return replace(check_last_step(self._replay(summary)), task_id=summary.task_id)

    def diagnose(self, summary: Summary, on_verdict: OnVerdict | None = None) -> Diagnosis:
        """`on_verdict` is called with the result before the LLM rewords its explanation."""
        is_paper = self._settings.method == "paper"
        llm = Conversation(
            self._backend, self._settings.llm, math.inf if is_paper else DECIDING_CALLS
        )
        if self._backend is None:
            llm.limits.append("The LLM is switched off, so this rests on the evidence alone.")
        elif self._settings.llm.vision and not self._settings.llm.base_url:
            llm.limits.append("llm.vision needs a server: the embedded model reads only text.")

        def recorded(diagnosis: Diagnosis) -> Diagnosis:
            limits = tuple(dict.fromkeys((*summary.limits, *diagnosis.limits, *llm.limits)))
            exchanges = tuple(llm.exchanges)
            return replace(diagnosis, limits=limits, exchanges=exchanges, task_id=summary.task_id)

        timeline, found, diagnosis = self._replay(summary), None, None
        if summary.unwatched:
            diagnosis, _ = self._conclude(llm, timeline, Assessment(unwatched(summary.unwatched)))
        elif is_paper:
            diagnosis = self._as_published(llm, timeline)
        if diagnosis is None:
            if is_paper:
                llm.limits.append(
                    "method: paper got no usable answer; the evidence is used instead."
                )
                llm.calls_left = 0
            timeline, assessment = self._assess(llm, timeline)
            diagnosis, found = self._conclude(llm, timeline, assessment)
        if on_verdict:
            on_verdict(recorded(diagnosis))
        llm.calls_left = 0 if is_paper else 1
        if found and llm.can_ask and (text := explain(llm, found, timeline)):
            diagnosis = replace(diagnosis, explanation=text, explained_by=Author.LLM)
        return recorded(diagnosis)

    def propose_states(self, targets: Sequence[Target]) -> tuple[Target, ...]:
        """Adds states, chosen by the LLM, to targets that have none from the library or task."""
        names = Names(self._library)
        unlisted = [t for t in targets if not (t.states or t.surface or names.kinds(t.name))]
        if new := [target for target in unlisted if target.name not in self._states]:
            llm = Conversation(self._backend, self._settings.llm, 1)
            proposed = propose_states(llm, new, self._library)
            if not llm.limits:
                self._states |= {target.name: proposed.get(target.name, ()) for target in new}
        return tuple(
            replace(target, states=(self._states[target.name],))
            if target in unlisted and self._states.get(target.name)
            else target
            for target in targets
        )

    @cached_property
    def _backend(self) -> Backend | None:
        settings = self._settings.llm
        return open_backend(settings) if settings.enabled else None

    def _may_judge(self, llm: Conversation) -> bool:
        """Only a server's model may judge: the embedded one calls clear failures successes."""
        return llm.can_ask and self._settings.llm.base_url is not None

    def _replay(self, summary: Summary, matches: Mapping[str, Action] | None = None) -> Timeline:
        cell = self._settings.cell
        drawers = [name for name, each in cell.fixtures.items() if each.hollow and any(each.travel)]
        return Timeline(ground(with_obstructions(summary, cell), self._library, matches, drawers))

    def _assess(self, llm: Conversation, timeline: Timeline) -> tuple[Timeline, Assessment]:
        """Assesses by rules, then again with steps matched by embedding and with LLM judgements."""
        assessment = assess(timeline)
        if assessment.verdict is not Verdict.SUCCESS and (
            matches := match_by_meaning(timeline, self._embedder, llm)
        ):
            timeline = self._replay(timeline.grounded.summary, matches)
            assessment = assess(timeline)
        if self._may_judge(llm) and (judged := judge(llm, assessment.questions, timeline)):
            llm.limits.append(f"The LLM judged whether {listed(map(worded, judged))}.")
            assessment = assess(timeline, judged)
        ungrounded = [
            step for step in timeline.grounded.steps if step.subgoal.action and not step.operator
        ]
        if ungrounded and assessment.verdict is not Verdict.SUCCESS:
            llm.limits.append(f"The skill library has no skill for {listed(ungrounded)}.")
        return timeline, assessment

    def _conclude(
        self, llm: Conversation, timeline: Timeline, assessment: Assessment
    ) -> tuple[Diagnosis, Finding | None]:
        found = assessment.finding
        if found and found.lacks_cause and self._may_judge(llm):
            found = name_cause(llm, found, timeline)
        reword = timeline.grounded.in_goals_words
        diagnosis = Diagnosis(
            assessment.verdict,
            failure=found.failure if found else None,
            explanation=reword(assessment.explanation),
            evidence=tuple(replace(item, text=reword(item.text)) for item in assessment.evidence),
            correction=self._correct(llm, timeline, found) if found else (),
            limits=assessment.limits,
        )
        return diagnosis, found and replace(found, explanation=diagnosis.explanation)

    def _correct(
        self, llm: Conversation, timeline: Timeline, found: Finding
    ) -> tuple[SkillCall, ...]:
        """Tries search, then the LLM's plan, then a request to a person."""
        planner = CorrectionPlanner(timeline, found.failure, self._settings.cell)
        if calls := planner.search():
            return calls
        if llm.can_ask and planner.can_prove():
            lines = propose_plan(llm, found.explanation, timeline, planner.skills)
            proposed = [as_call(line, timeline.domain.names, self._embedder) for line in lines]
            if calls := _proved(llm, planner, proposed):
                return calls
        return planner.delegate_to_person()

    def _as_published(self, llm: Conversation, timeline: Timeline) -> Diagnosis | None:
        """Runs `method: paper`. None if the LLM gives no usable answer."""
        diagnosis = explain_as_published(llm, timeline)
        if diagnosis is None or diagnosis.failure is None:
            return None
        planner = CorrectionPlanner(timeline, diagnosis.failure, self._settings.cell)
        calls = correct_as_published(llm, diagnosis.explanation, planner, self._embedder)
        return replace(diagnosis, correction=_proved(llm, planner, calls))


def _proved(
    llm: Conversation, planner: CorrectionPlanner, calls: list[SkillCall]
) -> tuple[SkillCall, ...]:
    """The LLM's calls if they pass validation, and otherwise none."""
    proved = planner.prove(calls)
    if calls and not proved:
        llm.reject("correction", "played forward, it does not reach the goal")
    return proved or ()
