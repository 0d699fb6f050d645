"""Parses a goal in plain English into facts. Their objects are still the goal's own phrases."""

import re
from dataclasses import dataclass

from reflect_ros.model.scene import Predicate
from reflect_ros.reasoning.domain import (
    AT,
    FILLED,
    GRIPPER_EMPTY,
    HELD,
    INSIDE,
    ON_TOP_OF,
    PRONOUNS,
    SLICED,
    Fact,
    Names,
    bare,
)
from reflect_ros.reasoning.language.paraphrase import sentences
from reflect_ros.reasoning.language.quantities import NUMBERS, choices, is_several, plain_phrases

RELATION_WORDINGS = {
    Predicate.LEFT_OF.value: "(?:(?:on|to) the )?left of",
    Predicate.RIGHT_OF.value: "(?:(?:on|to) the )?right of",
    ON_TOP_OF: "on top of|onto|atop|upon|on",
    INSIDE: "inside of|inside|within|into|in(?! front)",
    AT: "at",
    Predicate.ABOVE.value: "above|over",
    Predicate.BELOW.value: "below|underneath|under|beneath",
    Predicate.NEAR.value: "near|next to|beside|close to",
}
_RELATION = "|".join(RELATION_WORDINGS.values())
_VERB = re.compile(
    r"\b(?:(?:should|must|will|needs? to|has to|have to) (?:be|end up|sit|stay|remain)"
    r"|ha(?:s|ve) been|is|are|was|were|ends? up|ended up|sits?|lies?|gets?|becomes?"
    r"|(?:stands?|rests?|hangs?|lands?|belongs?|go|goes)(?= (?:on|in|upright))|remains?|stays?)\b"
    r"(?: (?:now|still|both|all|left|back|safely|fully|firmly|properly))* "
)
_BACK_REFERENCES = ("", *PRONOUNS, "they", "both")
_GRIPPER = re.compile(r"(robot('s)? )?(gripper|hand)|robot")
# What a fact cannot express: comparisons, orderings, and places that are not objects.
_BEYOND_FACTS = re.compile(
    r"\b(or|nor|than|least|most|exactly|only|except|unless|if|before|after|without|until|between"
    r"|no|none|nothing|everything|neither|either|other|same|so|when|where|by|to|and|is|are|has"
    r"|have|all|both|each|every|respectively|correct|proper|original|own|matching|assigned"
    rf"|designated|{'|'.join(NUMBERS[1:])})\b|^\d+ .*s$|(?<!\bof) the "
    r"|^(home |start\w* )?(place|position|order|line|sequence|stock|storage|use|operation|home)$"
)


@dataclass(frozen=True)
class Goal:
    facts: tuple[Fact, ...] = ()
    unparsed: tuple[str, ...] = ()
    """Clauses that could not be parsed into facts. Only the LLM can judge them."""
    labels: tuple[Fact, ...] = ()
    """The facts that may only identify an object, like "used" in "the used tip"."""
    phrases: tuple[str, ...] = ()
    """The phrases that name objects, without their counts."""


def parse_goal(text: str, names: Names) -> Goal:
    parser = _GoalParser(names)
    for parts in sentences(text, names.library):
        for part in parts:
            parser.parse(part)
        parser.end_sentence()
    facts = tuple(dict.fromkeys(parser.facts))
    things = (thing for fact in facts for thing in fact.things)
    phrases = (phrase for thing in things for phrase in plain_phrases(thing, names))
    labels = tuple(fact for fact in facts if parser.labels.count(fact) == parser.facts.count(fact))
    return Goal(facts, tuple(parser.unparsed), labels, tuple(dict.fromkeys(phrases)))


class _UnparsableError(Exception):
    """A clause cannot be expressed as facts."""


class _GoalParser:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.facts: list[Fact] = []
        self.unparsed: list[str] = []
        self.labels: list[Fact] = []
        self._waiting: list[str] = []  # The nouns of "bolt, nut and ...", until their verb comes.
        self._subjects: list[str] = []
        self._earlier: list[str] = []  # The subjects before these, for "... is inside it".
        self._relative: list[str] = []  # The subjects of the last relative clause.
        self._holder = ""  # The tray of "tray contains bolt and nut".

    def parse(self, part: str) -> None:
        known = len(self.facts)
        try:
            self._clause(part)
        except _UnparsableError:
            del self.facts[known:]
            self.unparsed.append(" and ".join((*self._waiting, part)))
            self._waiting, self._subjects = [], []

    def end_sentence(self) -> None:
        if self._waiting and self.facts:  # "... are in slot 1 and slot 2" is ambiguous.
            place = self.facts[-1].object
            if self.names.noun(place) == self.names.noun(self._waiting[0]):
                self.facts = [fact for fact in self.facts if fact.object != place]
        self.unparsed += self._waiting
        self._waiting, self._holder = [], ""

    def _clause(self, part: str) -> None:
        holds = re.fullmatch(r"(.+?) (?:contains?|holds?|is holding|has(?= .* in it$)) (.+)", part)
        if holds and not _VERB.search(holds[1] + " "):
            self._holder = bare(holds[1])
            return self._contain(holds[2].removesuffix(" in it"))
        if part == "nothing is held":
            return self.facts.append(GRIPPER_EMPTY)
        within = re.fullmatch(r"(.+?)(?: is| are)? (?:inside|in it)", part)
        if within and self._subjects:
            self._holder = self._subjects[0]
            return self._contain(within[1])
        if verbs := [v for v in _VERB.finditer(part) if not _is_relative(part[: v.start()])]:
            subject, rest = part[: verbs[0].start()].strip(), part[verbs[0].start() :]
        elif self._subjects and not self._waiting and self._is_predicate(part):
            subject, rest = "", part
        elif self._holder:
            return self._contain(part)
        else:
            subject, rest = self._split_verbless(part)
        if not rest:
            return self._waiting.append(part)
        said = [phrase for phrase in (*self._waiting, subject) if phrase not in _BACK_REFERENCES]
        if said:
            self._earlier, self._subjects = self._subjects, self._listed_nouns(said)
            self._waiting, self._relative, self._holder = [], [], ""
        elif subject == "it" and self.facts and self.facts[-1].is_relation:
            self._subjects = [" or ".join(self.facts[-1].things)]
        is_state = self._relative and not re.match(rf"(?:{_RELATION}) ", _VERB.sub("", rest))
        return self._predicate(self._relative if is_state else self._subjects, rest)

    def _listed_nouns(self, phrases: list[str]) -> list[str]:
        """The objects of a list. "A bowl of sliced leek and potato" is one bowl with two things."""
        vessel, _, content = phrases[0].partition(" of ")
        if content and self.names.is_a(vessel, "container"):
            shared = re.match(r"(\w{3,}ed )?", content)
            for other in phrases[1:]:
                self._nouns(f"{vessel} of the {shared[0] if shared else ''}{bare(other)}")
            phrases = phrases[:1]
        return [name for phrase in phrases for name in self._nouns(phrase)]

    def _is_predicate(self, part: str) -> bool:
        """Whether a part continues the previous subject, as in "... and turned on"."""
        starts_so = re.match(rf"not |(?:\w+ed )?(?:{_RELATION}) |\w+ed$", part)
        return bool(starts_so) or self._is_known_state(part)

    def _is_known_state(self, words: str) -> bool:
        return self.names.library.knows(self.names.library.state("", words).predicate)

    def _split_verbless(self, part: str) -> tuple[str, str]:
        """Splits a part such as "mug in sink" or "drawer closed" into subject and predicate."""
        words = part.split()
        for cut in range(1, len(words)):
            subject, rest = " ".join(words[:cut]), " ".join(words[cut:])
            if bare(f"{subject} x") != "x" and self._is_predicate(rest):
                return subject, rest
        return part, ""

    def _contain(self, phrase: str) -> None:
        if _GRIPPER.fullmatch(self._holder):
            held = [phrase] if phrase == "nothing" else self._nouns(phrase)
            self.facts += (Fact(name, HELD) for name in held)
            return
        self._subjects = self._nouns(self._holder)
        for holder in self._subjects:
            self._relation(self._nouns(phrase), "in", holder, False)

    def _predicate(self, subjects: list[str], text: str) -> None:
        if not subjects:
            raise _UnparsableError
        past = bool(re.match(r"was|were|ha(s|ve) been", text))
        text = _VERB.sub("", text, count=1) if _VERB.match(text) else text
        text, negated = re.subn(
            r"^(?:not|no longer) (?=\w+ )|^out(?:side)? of |^outside ", "in ", text
        )
        if negated:
            text = re.sub(rf"^in (?=(?:{_RELATION}|turned|switched|filled|upside) )", "", text)
        state = self.names.library.state("", text)
        found = re.fullmatch(rf"(?:(\w+|filled with \w+) )?({_RELATION}) (.+)", text)
        if found and not (self.names.library.knows(state.predicate) and not state.object):
            if found[1]:
                self._state(subjects, found[1], False)
                is_manner = not (past or self._is_known_state(found[1]))  # "is screwed onto"
                self.labels += self.facts[-len(subjects) :] * is_manner
            if not (past and found[1]):  # "was heated in the oven" is not its place now.
                self._relation(subjects, found[2], found[3], bool(negated))
        else:
            self._state(subjects, text, bool(negated))

    def _state(self, subjects: list[str], text: str, negated: bool) -> None:
        library = self.names.library
        for subject in subjects:
            fact = library.state(subject, text)
            is_wordy = len(fact.predicate.removeprefix("not ").split()) > 2
            if is_wordy or _BEYOND_FACTS.search(f"{fact.predicate} {fact.object}"):
                raise _UnparsableError
            if _GRIPPER.fullmatch(subject) and text in ("empty", "free"):
                fact = GRIPPER_EMPTY
            if text in ("on", "off") and self.names.is_a(subject, "lid"):
                if not (self.facts and self.facts[-1].things):
                    raise _UnparsableError
                fact = Fact(subject, ON_TOP_OF, self.facts[-1].things[-1], text == "off")
            self.facts.append(library.opposite(fact) if negated else fact)

    def _relation(self, subjects: list[str], wording: str, phrase: str, negated: bool) -> None:
        relation = next(
            key for key, form in RELATION_WORDINGS.items() if re.fullmatch(form, wording)
        )
        if phrase in PRONOUNS and not self._earlier:
            raise _UnparsableError
        if _GRIPPER.fullmatch(bare(phrase)):
            self.facts += (Fact(subject, HELD, "", negated) for subject in subjects)
            return
        for other in self._earlier if phrase in PRONOUNS else self._nouns(phrase):
            self.facts += (self._placed(Fact(s, relation, other, negated)) for s in subjects)

    def _placed(self, fact: Fact) -> Fact:
        names = self.names
        content = fact.subject.rpartition(" of ")[2]
        is_poured = names.is_a(content, "liquid") and not names.meanings(fact.subject)
        if is_poured and fact.predicate == INSIDE and not names.is_a(fact.object, "fixed"):
            return Fact(fact.object, FILLED, content, fact.negated)
        is_spread = is_several(fact.subject, names) and len(names.meanings(fact.object)) > 1
        is_shared = any(len(places) > 1 for places in choices(fact.object, names))
        if (is_spread or is_shared) and not fact.negated:
            raise _UnparsableError  # Each object may be in a different place.
        return fact

    def _nouns(self, phrase: str) -> list[str]:
        """The objects of a noun phrase. Adds the facts that it states: "a clean mug of water"."""
        is_definite, phrase = phrase.startswith("the "), bare(phrase)
        if choices(phrase, self.names) and not re.search(r" (?:that|which|is|are) ", phrase):
            return [phrase]
        if found := re.fullmatch(r"(.+?),? (?:that|which) (.+)", phrase):
            nouns = self._nouns(found[1])
            self._predicate(nouns, found[2])
            self._relative = nouns
            return nouns
        if found := re.fullmatch(rf"(.+?) ((?:filled with|full of|{_RELATION}) .+)", phrase):
            nouns = self._nouns(found[1])
            self._predicate(nouns, found[2])
            return nouns
        return self._described(phrase, is_definite)

    def _described(self, phrase: str, is_definite: bool) -> list[str]:
        vessel, _, content = phrase.partition(" of ")
        is_poured = self.names.is_a(vessel, "vessel") and not self.names.meanings(content)
        if content and re.match(r"[\d.]+ ?\w+$", vessel):  # An amount, as in "5 ml of water".
            return [content]
        if content and (is_poured or self.names.is_a(content, "liquid")):
            nouns = self._nouns(vessel)
            *adjectives, liquid = content.split()
            for words in (f"filled with {liquid}", *filter(self._is_known_state, adjectives)):
                self._state(nouns, words, False)
            return nouns
        if content and self.names.is_a(vessel, "container"):
            nouns = self._nouns(vessel)
            self._relation(self._nouns(content), "in", nouns[0], False)
            return nouns
        if not phrase or _BEYOND_FACTS.search(phrase):
            raise _UnparsableError
        adjective, _, noun = phrase.partition(" ")
        is_state = self._is_known_state(adjective) or re.fullmatch(r"\w{3,}[^e]ed", adjective)
        if noun and is_state and not self.names.is_a(noun, "liquid"):
            nouns = self._nouns(noun)
            self._state(nouns, adjective, False)
            self.labels += self.facts[-len(nouns) :] * is_definite
            return nouns
        if phrase.endswith(" slice"):
            self._state([phrase], SLICED, False)
        return [phrase]


def _is_relative(before: str) -> bool:
    return before.endswith(("that ", "which "))
