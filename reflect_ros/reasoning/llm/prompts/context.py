"""The parts of an episode that prompts quote: observed facts, captions and pictures."""

import re
from collections.abc import Sequence

from reflect_ros.model.summary import Keyframe, clock
from reflect_ros.reasoning.diagnosis import Finding
from reflect_ros.reasoning.domain import NEIGHBOURS, BeliefState
from reflect_ros.reasoning.llm.backends.request import within_budget
from reflect_ros.reasoning.llm.conversation import Conversation
from reflect_ros.reasoning.replay import Timeline

LOCAL_CAPTION_TOKENS, SERVER_CAPTION_TOKENS = 90, 1500
MAX_PICTURES = 3


def describe(world: BeliefState, things: Sequence[str] | None = None) -> list[str]:
    """The observed facts, without the relations that depend on the viewpoint."""
    facts = (
        fact
        for slot, belief in world.beliefs.items()
        if belief.seen and slot[1] != NEIGHBOURS
        for fact in world.at(slot)
    )
    return [str(f) for f in dict.fromkeys(facts) if things is None or {*f.things} & {*things}]


def near_failure(
    llm: Conversation, found: Finding, timeline: Timeline
) -> tuple[list[str], tuple[bytes, ...]]:
    """The captions and pictures nearest to the failure, as many as fit the budget."""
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
