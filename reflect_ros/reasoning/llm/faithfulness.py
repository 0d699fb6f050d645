"""Checks the LLM's explanation against the evidence before it is shown."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from reflect_ros.model.summary import clock
from reflect_ros.reasoning.diagnosis import THEN, Finding
from reflect_ros.reasoning.domain import plain
from reflect_ros.reasoning.llm.claims import claims
from reflect_ros.reasoning.llm.stance import rejected_clauses
from reflect_ros.reasoning.llm.vocabulary import any_of, group_of, stems, vocabulary
from reflect_ros.reasoning.replay import Timeline

SPARE_REPEATS = 2
_ADVERB = re.compile(r"\w{3,}(al|ent|ant|ive|ate|ous|ed|ect|ful)ly")
_FIGURES_OF_SPEECH = re.compile(r"\b(in order|fully) ")
_REASON = re.compile(r"\b(?:because|due to|owing to|caused by) ([^,;.]+)")
_STEP = re.compile(r'step \d+\b(?: \(".*?"\))?')
# Words that follow these are negated, so they do not count as key words.
_ASIDE = r"instead of|rather than|\bnot\b"
_DENIED = r"(?<!\bnot )(?<!n't )(?<!never )(?<!\bno )(?<!\bnot a )"


def rejection_reason(text: str, found: Finding, timeline: Timeline) -> str | None:
    """Why an explanation must not be shown, or None if it passes every check."""
    said = _FIGURES_OF_SPEECH.sub("", plain(text))
    checks = (
        _omissions,
        _unsupported_times,
        _unsupported_words,
        _false_claims,
        _wrong_cause,
        rejected_clauses,
        _padding,
    )
    return next((reason for check in checks for reason in check(said, found, timeline)), None)


def _omissions(said: str, found: Finding, _: Timeline) -> Iterator[str]:
    stated = found.explanation.casefold()
    for name in found.failure.culprits:
        if name in stated and not re.search(rf"\b{re.escape(name)}", said):
            yield f'it leaves out "{name}"'
    for phrase in found.key_words:
        ways = (group_of(word, "alike") or [word] for word in phrase.split(THEN))
        in_order = f"(?:(?!{_ASIDE}).)*?".join(map(any_of, ways))
        if re.search(in_order, stated) and not re.search(in_order, said):
            yield f'it does not say "{phrase}"'


def _wrong_cause(said: str, found: Finding, _: Timeline) -> Iterator[str]:
    """The cause must be stated, and any reason that is given must be the finding's."""
    cause = found.failure.cause
    ways = vocabulary()["causes"][cause]
    if not re.search(_DENIED + any_of(ways), said):
        yield f"it does not state the cause, {cause}"
    for reason in _REASON.findall(said):
        is_stated = reason in plain(found.explanation)
        if not (is_stated or re.search(any_of((*ways, *found.failure.culprits)), reason)):
            yield f'it gives a reason of its own, "{reason}"'


def _unsupported_times(said: str, found: Finding, timeline: Timeline) -> Iterator[str]:
    frames = timeline.grounded.summary.keyframes
    times = {clock(time) for time in (found.failure.time, *(frame.time for frame in frames))}
    cited = [time.zfill(5) for time in re.findall(r"\d+:\d\d", said)]
    for time in cited:
        if time not in times:
            yield f"nothing was recorded at {time}"
    if cited and (when := clock(found.failure.time)) not in cited:
        yield f"it happened at {when}, not {cited[0]}"
    for step in _STEP.findall(said):
        if not re.search(rf"{re.escape(step)}(?!\d)", plain(found.explanation)):
            yield f"it blames {step}"


def _unsupported_words(said: str, found: Finding, timeline: Timeline) -> Iterator[str]:
    summary = timeline.grounded.summary
    evidence = " ".join((found.explanation, found.failure.cause, *(e.text for e in found.evidence)))
    stated = (
        evidence,
        summary.task.name,
        summary.task.success,
        *summary.task.plan,
        *timeline.domain.names.objects,
    )
    captions = (frame.caption for frame in summary.keyframes)
    known = stems(" ".join((vocabulary()["plain"], *stated, *captions)))
    for word in re.findall(r"\w\w+|\d", re.sub(r"\d+:\d\d", "", said)):
        event = group_of(word, "events")
        is_named = any(word in name.split() for name in timeline.domain.names.objects)
        if event and not is_named:
            if not any(stem in evidence.casefold() for stem in event):
                yield f'the evidence does not bear out "{word}"'
        elif not (stems(word) <= known or _ADVERB.fullmatch(word)):
            yield f'"{word}" is not in the summary'


def _false_claims(said: str, found: Finding, timeline: Timeline) -> Iterator[str]:
    """A claim that the finding lacks must have held, and must not contradict the finding."""
    domain = timeline.domain
    stated = {claim.fact for claim in claims(plain(found.explanation), domain)}
    frames = (world for record in timeline.records.values() for _, world in record.frames)
    worlds = (*frames, timeline.world)
    for fact, is_past in claims(said, domain):
        contrary = domain.library.opposite(fact) if fact.is_state else ~fact
        was_so = any(world.truth(fact) for world in (worlds if is_past else worlds[-1:]))
        if fact not in stated and (contrary in stated or not was_so):
            yield f"it says that {fact}, which was not seen"


def _padding(said: str, found: Finding, _: Timeline) -> Iterator[str]:
    """Detects a model that is stuck repeating the same words."""
    if _most_repeats(said) > _most_repeats(plain(found.explanation)) + SPARE_REPEATS:
        yield "it repeats itself"


def _most_repeats(text: str) -> int:
    return max(Counter(pairwise(text.split())).values(), default=0)
