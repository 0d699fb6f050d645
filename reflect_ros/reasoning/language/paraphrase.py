"""Rewrites the many ways to word a goal into the few that `goal.py` parses."""

import re
from collections.abc import Iterator

from reflect_ros.reasoning.domain import HELD, Library, plain
from reflect_ros.reasoning.language.wordings import match_step

_IN_OR_ON = r"(?:inside of|inside|into|in|on top of|onto|on)"
_LABEL = r"(?:[a-z]|[a-z]?\d+)\b"
_LABELLED = re.compile(
    rf"(\w\w+)s ({_LABEL}(?:, {_LABEL})*,? and {_LABEL})(?= (?:are|in|on|sit|have|should|must)\b|$)"
)
_DETERMINER = r"(?:the|an?|all|both|every|each|it|them|two|three|four)\b"
# Words that add nothing to the relation after them: "is stored in" is "is in".
_PLACED = (
    "placed|put|stored|stowed|loaded|seated|packed|stacked|mounted|inserted|located|kept|returned"
    "|moved|set|sitting|resting|standing|lying|held|back|hanging|hung|deposited|dropped|discarded"
    "|disposed of|nested|racked|docked|parked|positioned|installed|fitted|laid|secured|collected"
    "|sorted|kitted|staged|transferred|unloaded|delivered|palleti[sz]ed|shelved|thrown|left|waiting"
    "|ready|present|contained|plugged|slotted|away|down|together|safely|securely|neatly|correctly"
)
_REWRITES = (
    (r"n't\b", " not"),
    (r"^(?:make sure|ensure|check|verify|the (?:goal|task) is (?:met|done|complete) (?:if|when))"
     r"(?: that)? ", ""),
    (r"\b(the \w+) by (?=the )", r"\1 near "),
    (r"^(?:at the end|in the end|finally),? |,? (?:at the end|in the end|afterwards|again)\b", ""),
    (r"(?<=ed) in (?:place|position)\b|\beither ", ""),
    (r"\b(?:should|must|shall) not (?:be|remain)\b", "is not"),
    (r"\bboth (?=the [^,]+ and the )", ""),
    (r"([^,]+) has ([^,]+) on it\b", r"\2 is on \1"),
    (rf"(?<=\w) (?:back|seated|placed|stored|loaded|packed|sitting) (?={_IN_OR_ON} )", " "),
    (r":(?= )|,(?= which )|(?<=not) left", ""),
    (r"\b(?:(?:should|must) (?:contain|hold)|(?:is|are) (?:packed|loaded) with)\b", "contains"),
    (r"\bneither (.+?) nor (.+?) (?:is|are)\b", r"\1 and \2 are not"),
    (r"\bha(?:s|ve) (?=\w+ed(?:$|,| and ))", "is "),
    (r"(?<=\w) from the (?:(?!and )[\w-]+ ){1,3}?(?=(?:is|are|has|have) )", " "),
    (r"(?:,| and(?: is)?) ready (?:for|to) (?:(?! and )[^,])+", ""),
    (r"^there (?:is|are) ", ""),
    (r"\b(?:removed|unloaded|taken|cleared|gone|taken out) (?:from|out of|off)\b", "not at"),
    (r"\b(is|are|be) off (?=the )", r"\1 not at "),
    (r"\b(?:moved|transferred|taken|carried) from .+? (?:to|into|onto) ", "at "),
    (r"\b(?:returned|moved|delivered|transferred|brought|added) (?:back )?to ", "at "),
    (rf"\b(is|are|be|been|was|were|and|not|up|both|all) (?:(?:{_PLACED}) )+"
     rf"(?=(?:{_IN_OR_ON}|at|next|near) (?!and\b))", r"\1 "),
    (rf"\b{_IN_OR_ON} ([^,]+?),? or {_IN_OR_ON} ", r"at \1 or "),
    (r"\b(?:nothing|no (?:items?|objects?|parts?)) (?:(?:is|are|remains?|left) )*"
     rf"{_IN_OR_ON} (.+?)(?=,| and |$)", r"\1 is empty"),
    (r"\b(?:no|none of the|neither) ([\w -]+?) (?:(?:is|are|remains?|left) )+", r"all \1 are not "),
)  # fmt: skip
_PARTS = re.compile(
    r",? with (?=(?:the|its|an?|both|all) .* (?:closed|shut|open|on|off|inside|in it|\w+ed)$)"
    r"|,? (?:and|but|while|then) |, "
)


def sentences(text: str, library: Library) -> Iterator[list[str]]:
    """Each sentence of a goal, rewritten and split at its commas and conjunctions."""
    for sentence in re.split(r"[;.](?!\d)", plain(text)):
        said = _LABELLED.sub(_each, sentence.strip())
        for pattern, replacement in _REWRITES:
            said = re.sub(pattern, replacement, said)
        parts = (re.sub(r"^(and|then|also|finally) ", "", p.strip()) for p in _PARTS.split(said))
        yield [_as_statement(part, library) for part in parts if part]


def _each(labelled: re.Match[str]) -> str:
    """Expands "tubes a and b" to "tube a and tube b"."""
    labels = re.split(r",? and |, ", labelled[2])
    return " and ".join(f"{labelled[1]} {label}" for label in labels)


def _as_statement(part: str, library: Library) -> str:
    """Rewrites an imperative as its effect: "shut the door" becomes "door is closed"."""
    if not re.match(rf"(?!all |both |each )\w+ (?:(?:up|on|off) )?{_DETERMINER}", part):
        return part
    action = match_step(part, library, ())
    if action is None or not action.skill.effects:
        return re.sub(r"^(?:put|place|load|pack|get|keep|leave|have) ", "", part)
    effect = action.skill.effects[0]
    if library.pattern(effect).predicate == HELD:
        return action.args[0]  # Keep only the object: the next part says where it goes.
    return effect.format(**dict(zip(action.skill.args, action.args, strict=True)))
