"""Whether each clause of a failure's explanation stands with the verdict.

Good news can be worded in endless ways, so it is not searched for. Instead every clause has to be
accounted for: it repeats the evidence, tells of a setback, says what was meant to happen, recalls
a step that worked, or makes a claim that faithfulness.py checks. Any other clause is refused.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reflect_ros.reasoning.claims import claims
from reflect_ros.reasoning.finding import PLANNING_CAUSES, Finding
from reflect_ros.reasoning.names import plain
from reflect_ros.reasoning.timeline import Timeline
from reflect_ros.reasoning.vocabulary import any_of, group_of, stems, vocabulary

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
# Between them, these two hold each word of the closed vocabulary that passes judgement.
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
# Each states some cause, but only together with other words.
_NEUTRAL_STEMS = {
    "not ", "but", "yet", "because", "due to", "still", "remain", "stay", "must", "should",
    "sequence", "taken", "instead", "instead of", "rather than",
}  # fmt: skip
# How many words a denial reaches, as in "prevented the robot from completing".
_REACH = 5


def unaccounted(said: str, found: Finding, timeline: Timeline) -> Iterator[str]:
    """Why clauses of `said`, which is in lower case, cannot stand."""
    account = _Account.of(found, timeline)
    is_after_setback = was_setback = False
    for clause, is_contrast in _contrasted(account.unquoted(said)):
        if not account.repeats(clause):
            if account.contradicts(clause) or (
                was_setback and is_contrast and not account.concedes(clause)
            ):
                yield f'it says that the task succeeded, or makes light of it: "{clause}"'
            elif not account.explains(clause, is_after_setback):
                yield f'the evidence does not bear out "{clause}"'
        was_setback = bool(account.setback.search(clause))
        is_after_setback |= was_setback


@dataclass(frozen=True)
class _Account:
    timeline: Timeline
    told: list[str]
    """The clauses of the finding and its evidence."""
    worked: list[str]
    """The steps that did what they say."""
    setback: re.Pattern[str]
    quotable: list[str]
    """The finding, its evidence and the steps."""

    @classmethod
    def of(cls, found: Finding, timeline: Timeline) -> "_Account":
        failure = found.failure
        texts = [plain(found.explanation), *(plain(item.text) for item in found.evidence)]
        worked = [
            plain(step.subgoal.action)
            for step in timeline.episode.steps
            if step.number < failure.step or failure.cause in PLANNING_CAUSES
        ]
        events = [stem for group in vocabulary()["events"] for stem in group]
        causes = set(vocabulary()["causes"][failure.cause]) - _NEUTRAL_STEMS
        setback = re.compile(f"{_SETBACK}|{any_of((*events, *sorted(causes)))}")
        told = [clause for text in texts for clause in _clauses(text)]
        steps = (plain(step.subgoal.action) for step in timeline.episode.steps)
        return cls(timeline, told, worked, setback, [*texts, *steps])

    def unquoted(self, said: str) -> str:
        """Words in quotation marks that quote nothing are the model's own, and are judged."""

        def judged(quotation: re.Match[str]) -> str:
            is_quoted = any(plain(quotation[1]).strip(",") in text for text in self.quotable)
            return "" if is_quoted else quotation[1]

        return _QUOTATION.sub(judged, said)

    def repeats(self, clause: str) -> bool:
        words, is_denied = _content(clause), bool(_DENIAL.search(clause))
        sources = (told for told in self.told if bool(_DENIAL.search(told)) == is_denied)
        if _ACHIEVEMENT.search(clause) or (is_denied and self.setback.search(clause)):
            return any(words == _content(told) for told in sources)  # A part may say the opposite.
        return not words or any(words <= _content(told) for told in sources)

    def contradicts(self, clause: str) -> bool:
        """It denies a setback, or reports an achievement other than a step's that worked."""
        if any(_governs(_DENIAL, found) for found in self.setback.finditer(clause)):
            return True
        is_reported = (
            not any(_governs(word, found) for word in (_DENIAL, _INABILITY, _INTENTION))
            for found in _ACHIEVEMENT.finditer(clause)
        )
        return any(is_reported) and not self._recalls_a_step(clause)

    def concedes(self, clause: str) -> bool:
        """What is set against a setback is good news, so only a checked fact may be."""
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
            # After the setback, "went on to put it in the bowl" would be a deed and no purpose.
            or (is_anchored and _PURPOSE.search(clause) and not is_after_setback)
            or self._recalls_a_step(clause)
            or any(claims(self._with_subject(clause), domain))
        )

    def _recalls_a_step(self, clause: str) -> bool:
        words = _content(_ACHIEVEMENT.sub("", clause))
        return bool(words) and any(words <= _content(step) for step in self.worked)

    def _with_subject(self, clause: str) -> str:
        """Whichever object it carries over from an earlier clause, it is as much a claim."""
        return f"{next(iter(self.timeline.domain.names.objects), '')} {clause}"


def _clauses(text: str) -> list[str]:
    parts = _BOUNDARY.split(_UNJUDGED.sub("", text))
    return [" ".join(part.split()) for part in parts if part.strip()]


def _contrasted(text: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether it is set against the one before."""
    for number, part in enumerate(_CONTRAST.split(text)):
        for index, clause in enumerate(_clauses(part)):
            yield clause, bool(number and not index)


def _content(clause: str) -> set[str]:
    """Its stems without fillers, and with one spelling for those that say the same."""
    words = re.findall(r"\w+", _DENIAL.sub("", clause))
    alike = (
        next(iter(group_of(word, "alike") or group_of(word, "events")), word) for word in words
    )
    return stems(" ".join(alike)) - _FILLERS


def _governs(governor: re.Pattern[str], word: re.Match[str]) -> bool:
    """An adverb may come at the end of its clause, however far from the denial."""
    before = word.string[: word.start()].split()
    is_adverb = word[0].endswith("ly") or word[0].startswith("as ")
    return bool(governor.search(" ".join(before if is_adverb else before[-_REACH:])))
