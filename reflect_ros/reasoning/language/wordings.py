"""Steps in plain English, matched to skills by the wordings that the library lists."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from reflect_ros.model.diagnosis import ASK_PERSON
from reflect_ros.reasoning.domain import FILLED, Library, Names, Skill, bare, plain, wording_pattern

REQUEST = "Ask a person to "
_FILLER = re.compile(
    r"^(?:step )?\d+[.):] |^(?:then|now|next|first|finally|please|try to),? "
    r"| ?\b(?:carefully|gently|slowly|quickly|firmly|fully|again|please)\b| ?\((?:retry|again).*\)"
)
# An argument that contains one of these is not just a name, so the match is rejected.
_NOT_A_NAME = re.compile(
    r"\b(and|then|or|not|until|if|unless|into|onto|to|through|over|for|along|across|against|around"
    r"|under)\b|,| (going|running|moving|started|open|shut|off|out)$"
)
_ONLY_PARTICLE = re.compile(r"^(on|off|up|down|out|in)\b")
# A step that names the liquid, and not the vessel that it comes from.
_DOSING = re.compile(
    r"(?:pour(?!.* from )|dispense|pipette|dose|add) (?:.+ of )?(?P<what>.+?)(?: from .+)?"
    r" (?:into|in|to) (?P<target>.+)"
)
_GRIPPER = re.compile(r"(robot )?(gripper|fingers|hand)")


@dataclass(frozen=True)
class Action:
    """A step matched to a skill. Its arguments are still phrases, not objects."""

    name: str
    skill: Skill
    args: tuple[str, ...] = ()
    is_inferred: bool = False
    """The skill is not in the library. Its effect was inferred from its verb."""


def match_step(text: str, library: Library, states: Collection[str]) -> Action | None:
    """Matches a step by wording or by verb. `states` are the groups that task and scenes use."""
    dosing = _DOSING.fullmatch(without_filler(text))
    if dosing and is_name(dosing["target"]) and Names(library).is_a(dosing["what"], "liquid"):
        return _inferred("fill", dosing["target"], FILLED)
    action = match_wording(text, library)
    if action and action.skill.effects:
        return action
    return _match_state_verb(text, library, states) or action


def match_wording(text: str, library: Library) -> Action | None:
    """Matches a step by the library's wordings alone."""
    step = without_filler(text)
    if step.startswith(REQUEST.casefold()):
        request = text.strip()[len(REQUEST) :]
        return Action(ASK_PERSON, Skill(wordings=(REQUEST.strip(),)), (request,))
    matches = []
    for name, skill in library.skills.items():
        for wording in skill.wordings:
            if found := wording_pattern(wording).fullmatch(f" {step}"):
                args = tuple(bare(found[arg]) for arg in skill.args)
                if all(map(is_name, args)):
                    matches.append(Action(name, skill, args))
    # The shortest arguments win, so "drop the bolt in the bin" has no object "bolt in the bin".
    return min(matches, key=lambda action: len("".join(action.args)), default=None)


def _match_state_verb(text: str, library: Library, states: Collection[str]) -> Action | None:
    """Infers a skill for a step such as "weld the seam", if "welded" is a known state."""
    found = re.fullmatch(r"(\w+) (.+?)(?: (?:with|using) .+)?", without_filler(text))
    if not found or not is_name(found[2]) or re.search(r" (in|on|inside|at|from) ", found[2]):
        return None
    verb = found[1]
    for word in (f"{verb}ed", f"{verb}d", f"{verb}{verb[-1]}ed", f"{verb[:-1]}ied"):
        state = library.state("", word).predicate
        if library.knows(state) or library.group(state) in states:
            return _inferred(verb, found[2], word, library.implies.get(state))
    return None


def _inferred(verb: str, phrase: str, *states: str | None) -> Action:
    effects = tuple(f"{{object}} is {state}" for state in states if state)
    skill = Skill(args=("object",), wordings=(f"{verb} {{object}}",), effects=effects)
    return Action(verb, skill, (bare(phrase),), is_inferred=True)


def without_filler(text: str) -> str:
    return _FILLER.sub("", plain(text)).strip()


def is_name(phrase: str) -> bool:
    return bool(phrase) and not (
        _NOT_A_NAME.search(phrase) or _ONLY_PARTICLE.match(phrase) or _GRIPPER.fullmatch(phrase)
    )
