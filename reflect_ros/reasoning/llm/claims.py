"""Extracts the places and states that an explanation asserts, ignoring stated intentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reflect_ros.reasoning.domain import BESIDE, HELD, INSIDE, ON_TOP_OF, Domain, Fact

_PLACINGS = {"in": INSIDE, "into": INSIDE, "on": ON_TOP_OF, "onto": ON_TOP_OF}
_RELATION = "|".join((*sorted(BESIDE), INSIDE, ON_TOP_OF, *_PLACINGS))
_GRIPPER = r"(?:robot's )?gripper"
_QUOTED = re.compile(r'".*?"')
_CLAUSES = re.compile(r"[.;:] |\b(?:but|because|so|as|while|yet)\b|, (?:and|instead(?! of)) ")
# From one of these to the end of its clause, nothing is asserted.
_INTENTION = re.compile(
    r"\b(?:should|must|would|cannot|could|suppos|meant|intend|need|goal|prevent|before|until|if"
    r"|without|whether|sure|when|after|during|to(?! (?:fall|land|end|be|remain|stay))\b)"
    r"|\b(?:did|does|has|had) not\b|n't\b|\b(?:not|never) (?:\w+ed|put)\b(?! on\b| off\b)"
)
_DENIAL = r"(?P<denial>(?:not|no longer|instead of|rather than) )?"
_BEING = r"(?:is|was|remains|remained|stays|stayed)(?: (?:still|now|currently|already|left))?"


class Claim(NamedTuple):
    fact: Fact
    is_past: bool


def claims(said: str, domain: Domain) -> Iterator[Claim]:
    """The claims in a lower-case text. Each is about the last object named, not counting places."""
    names = "|".join(map(re.escape, sorted(domain.names.objects, key=len, reverse=True)))
    terms = re.compile(
        rf"\b(?:(?:toggl|turn|switch)\w* on (?=the )|(?:instead of|rather than) the (?:{names})"
        rf"|{_DENIAL}(?P<relation>{_RELATION}) (?:the )?(?P<place>{names}|{_GRIPPER})"
        rf"|(?P<name>{names})(?:(?= {_BEING} (?P<state>[\w ]+)))?)\b"
    )
    subject = ""
    for clause in _CLAUSES.split(_QUOTED.sub("", said)):
        for term in terms.finditer(clause):
            subject = term["name"] or subject
            if subject and not _INTENTION.search(clause[: term.start()]):
                fact = _placement(subject, term) or _state(subject, term["state"] or "", domain)
                if fact:
                    yield Claim(domain.canonical(fact), not re.search(r"\b(is|remains)\b", clause))


def _placement(subject: str, term: re.Match[str]) -> Fact | None:
    place, is_denied = term["place"], bool(term["denial"])
    if not place:
        return None
    if re.fullmatch(_GRIPPER, place):
        return Fact(subject, HELD, negated=is_denied)
    return Fact(subject, _PLACINGS.get(term["relation"], term["relation"]), place, is_denied)


def _state(subject: str, rest: str, domain: Domain) -> Fact | None:
    """The longest run of leading words that is a state of the library."""
    if re.match(rf"{_DENIAL}(?:{_RELATION}) (?!and\b|after\b|instead\b)", rest):
        return None
    words = rest.split()
    states = (domain.library.state(subject, " ".join(words[:count])) for count in (3, 2, 1))
    known = (state for state in states if domain.library.knows(state.predicate))
    return next((state._replace(object="") for state in known), None)
