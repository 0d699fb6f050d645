"""Rejects an explanation of a failure that says or implies that the task succeeded.

Success can be worded in too many ways to search for. Instead every clause must be of an allowed
type: it repeats the evidence, reports a setback, states an intention, recalls a step that worked,
or makes a claim that faithfulness.py checks. Any other clause is rejected.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reflect_ros.reasoning.diagnosis import PLANNING_CAUSES, Finding
from reflect_ros.reasoning.domain import plain
from reflect_ros.reasoning.llm.claims import claims
from reflect_ros.reasoning.llm.vocabulary import any_of, group_of, stems, vocabulary
from reflect_ros.reasoning.replay import Timeline

_BOUNDARY = re.compile(
    r"[.;:!?](?: |$)|[,()\u2013\u2014]| - |\b(?:and|but|yet|(?:al)?though|however|so|because|"
    r"due to|owing to|while|whereas|despite|since|when|as(?! \w+ed\b))\b"
)
_CONTRAST = re.compile(r"\b(?:but|yet|(?:al)?though|however)\b")
_QUOTATION = re.compile(r'"(.*?)"')
_UNJUDGED = re.compile(r'".*?"|\d+:\d\d|\bstep \d+|\b(?:in order|not only)\b')
_DENIAL = re.compile(r"\b(?:not|no|never|nothing|none|neither|nor|without|cannot)\b|n['\u2019]t\b")
_INABILITY = re.compile(r"\b(?:fail|unable|prevent|imposs|unsucc|instead of|rather than)")
_INTENTION = re.compile(r"\b(?:should|must|would|need|requir|suppos|meant|intend|attempt|tr[yi])")
# "Where it should be" reports that an intention came true.
_COMPARISON = re.compile(r"\b(?:where|what|how|like)\b")
_PURPOSE = re.compile(r"\bto (?!the\b|its\b|an?\b)")
_WHOLE = re.compile(r"\b(?:goal|task|plan|result|outcome|operation|procedure|all|every)")
# Together, these two match every word in words.yaml that expresses success or failure.
_ACHIEVEMENT = re.compile(
    r"\b(?:achiev|accomplish|complet|finish|fulfil|satisf|succe|manag|reach|meet|correct|proper|"
    r"perfect|exact)\w*|\b(?:met|done|able|well|work(?:ed|s)?|as \w+ed)\b"
)
_SETBACK = r"\b(?:fail|error|problem|issue|mistak|wrong|incorrect|incomplet|unable|unsucc|imposs|"
_SETBACK += r"prevent|hinder|interfer|obstacle|inaccess|unavailab|unexpected|unintend|accident)"
_FILLERS = stems(
    "a an the this that it its robot robot's then thus hence therefore also as result consequence "
    "at in on to of by for with during is was were be been has had did does which there step"
)
# Stems of causes in words.yaml that do not, on their own, report a setback.
_NEUTRAL_STEMS = {
    "not ", "but", "yet", "because", "due to", "still", "remain", "stay", "must", "should",
    "sequence", "taken", "instead", "instead of", "rather than",
}  # fmt: skip
# How many following words a denial applies to, as in "prevented the robot from completing".
_REACH = 5


def rejected_clauses(said: str, found: Finding, timeline: Timeline) -> Iterator[str]:
    """The reason for each rejected clause of `said`, which is in lower case."""
    checker = _ClauseChecker.of(found, timeline)
    is_after_setback = was_setback = False
    for clause, is_contrast in _contrasted(checker.unquoted(said)):
        if not checker.repeats(clause):
            if checker.contradicts(clause) or (
                was_setback and is_contrast and not checker.concedes(clause)
            ):
                yield f'it says that the task succeeded, or makes light of it: "{clause}"'
            elif not checker.explains(clause, is_after_setback):
                yield f'the evidence does not bear out "{clause}"'
        was_setback = bool(checker.setback.search(clause))
        is_after_setback |= was_setback


@dataclass(frozen=True)
class _ClauseChecker:
    """Classifies clauses against one finding."""

    timeline: Timeline
    stated: list[str]
    """The clauses of the finding and its evidence."""
    worked: list[str]
    """The text of each step that worked."""
    setback: re.Pattern[str]
    quotable: list[str]
    """The finding, its evidence and the steps."""

    @classmethod
    def of(cls, found: Finding, timeline: Timeline) -> "_ClauseChecker":
        failure = found.failure
        texts = [plain(found.explanation), *(plain(item.text) for item in found.evidence)]
        worked = [
            plain(step.subgoal.action)
            for step in timeline.grounded.steps
            if step.number < failure.step or failure.cause in PLANNING_CAUSES
        ]
        events = [stem for group in vocabulary()["events"] for stem in group]
        causes = set(vocabulary()["causes"][failure.cause]) - _NEUTRAL_STEMS
        setback = re.compile(f"{_SETBACK}|{any_of((*events, *sorted(causes)))}")
        stated = [clause for text in texts for clause in _clauses(text)]
        steps = (plain(step.subgoal.action) for step in timeline.grounded.steps)
        return cls(timeline, stated, worked, setback, [*texts, *steps])

    def unquoted(self, said: str) -> str:
        """Removes true quotations. Other quoted words are the model's own, so they are kept."""

        def judged(quotation: re.Match[str]) -> str:
            is_quoted = any(plain(quotation[1]).strip(",") in text for text in self.quotable)
            return "" if is_quoted else quotation[1]

        return _QUOTATION.sub(judged, said)

    def repeats(self, clause: str) -> bool:
        words, is_denied = _content(clause), bool(_DENIAL.search(clause))
        sources = (stated for stated in self.stated if bool(_DENIAL.search(stated)) == is_denied)
        if _ACHIEVEMENT.search(clause) or (is_denied and self.setback.search(clause)):
            return any(
                words == _content(stated) for stated in sources
            )  # A part may say the opposite.
        return not words or any(words <= _content(stated) for stated in sources)

    def contradicts(self, clause: str) -> bool:
        """Whether it denies a setback, or reports success of anything but a step that worked."""
        if any(_governs(_DENIAL, found) for found in self.setback.finditer(clause)):
            return True
        is_reported = (
            not any(_governs(word, found) for word in (_DENIAL, _INABILITY, _INTENTION))
            for found in _ACHIEVEMENT.finditer(clause)
        )
        return any(is_reported) and not self._recalls_a_step(clause)

    def concedes(self, clause: str) -> bool:
        """Whether it may follow a setback after "but", which otherwise implies success."""
        is_claim = any(claims(self._with_subject(clause), self.timeline.domain))
        return is_claim or self._recalls_a_step(clause) or bool(_INABILITY.search(clause))

    def explains(self, clause: str, is_after_setback: bool) -> bool:
        domain = self.timeline.domain
        is_anchored = bool(domain.names.mentioned(clause) or re.search(r"\bit\b", clause))
        is_denied_achievement = _ACHIEVEMENT.search(clause) and "from" not in clause.split()
        return bool(
            self.setback.search(clause)
            or _INABILITY.search(clause)
            or (_DENIAL.search(clause) and (is_denied_achievement or not _WHOLE.search(clause)))
            or (is_anchored and _INTENTION.search(clause) and not _COMPARISON.search(clause))
            # After the setback, "went on to put it in the bowl" is an action, not a purpose.
            or (is_anchored and _PURPOSE.search(clause) and not is_after_setback)
            or self._recalls_a_step(clause)
            or any(claims(self._with_subject(clause), domain))
        )

    def _recalls_a_step(self, clause: str) -> bool:
        words = _content(_ACHIEVEMENT.sub("", clause))
        return bool(words) and any(words <= _content(step) for step in self.worked)

    def _with_subject(self, clause: str) -> str:
        """Prefixes any object, so that a clause with an implicit subject parses as a claim."""
        return f"{next(iter(self.timeline.domain.names.objects), '')} {clause}"


def _clauses(text: str) -> list[str]:
    parts = _BOUNDARY.split(_UNJUDGED.sub("", text))
    return [" ".join(part.split()) for part in parts if part.strip()]


def _contrasted(text: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether a word such as "but" introduces it."""
    for number, part in enumerate(_CONTRAST.split(text)):
        for index, clause in enumerate(_clauses(part)):
            yield clause, bool(number and not index)


def _content(clause: str) -> set[str]:
    """The clause's stems without filler words, with synonyms mapped to one stem."""
    words = re.findall(r"\w+", _DENIAL.sub("", clause))
    alike = (
        next(iter(group_of(word, "alike") or group_of(word, "events")), word) for word in words
    )
    return stems(" ".join(alike)) - _FILLERS


def _governs(governor: re.Pattern[str], word: re.Match[str]) -> bool:
    """Whether `governor` occurs shortly before the word, or anywhere before an adverb."""
    before = word.string[: word.start()].split()
    is_adverb = word[0].endswith("ly") or word[0].startswith("as ")
    return bool(governor.search(" ".join(before if is_adverb else before[-_REACH:])))
