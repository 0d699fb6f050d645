"""Resolves phrases to objects: "burner" can mean the left burner, and "right burner" cannot."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.reasoning.domain.library import Library

PRONOUNS = ("it", "them")
ANYTHING = ("object", "item", "thing", "something", "one")
# In a goal, these mean whatever the robot carried.
_ANY_LOAD = ("part", "workpiece", "piece", "product", "component", "sample", "unit")
_ORDINAL = re.compile(r"^(second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d+th) ")
_DETERMINER = re.compile(r"^(?:(?:the|an?|some|any|its|their|my|your|our|this|that|one of the) )+")
# A trailing description, which does not hold the head noun: "knife with blue handle".
_DESCRIPTION = re.compile(r" (?:with|on|in|from|for|of) .*")
# A part or piece means the whole object, unless the scene names both.
_PARTS = ("door", "lid", "knob", "switch", "handle", "pan", "bed", "platform", "deck")
_ANY_MACHINE = {"machine", "safety", "guard", "front", "sliding"}
_PIECES = ("slice", "piece")


@lru_cache(4096)
def plain(text: str) -> str:
    """Lower case and single spaces, without a closing full stop."""
    return " ".join(text.casefold().replace("_", " ").split()).strip(" .!")


def bare(phrase: str) -> str:
    """The plain phrase without its leading article or other determiner."""
    return _DETERMINER.sub("", plain(phrase))


def is_unnamed(name: str) -> bool:
    return name.endswith(UNKNOWN_OBJECT)


@cache
def _singular(word: str) -> str:
    word = re.sub(r"(?<=\w[^aeiouk])ies$", "y", word).replace("knives", "knife")
    word = re.sub(r"(shel|hal|loa|lea|scar)ves$", r"\1f", word)
    return re.sub(r"(?<=x)es$|(?<=[sc]h)es$|(?<=ss)es$|(?<=to)es$|(?<=\w[^su])s$", "", word)


class Names:
    """The objects of one episode: those observed, then those that only the task names."""

    def __init__(self, library: Library, seen: Iterable[str] = ()) -> None:
        self.library = library
        self.objects = list(dict.fromkeys(seen))
        self.seen = set(self.objects)
        """The objects that were observed. Nothing is concluded about any other."""
        self._aliases: dict[str, str] = {}
        self._kinds: dict[str, frozenset[str]] = {}
        self._nouns: dict[str, str] = {}

    def learn_task(
        self, planned: Sequence[str], wanted: Sequence[str], loads: Collection[str] = ()
    ) -> None:
        """Registers the phrases of the plan and the goal, each as an alias or as a new object.

        The goal's exact phrases go first, so that the plan's vague ones can resolve to them.
        `loads` are the objects that the gripper held.
        """
        said = list(dict.fromkeys((*planned, *wanted)))
        for phrase in said:
            if not self.meanings(phrase) and (name := self._compound_name(phrase, said, loads)):
                self._aliases[phrase] = name
        for phrase in wanted:
            if not self.meanings(phrase) and not any(self.describes(phrase, p) for p in planned):
                others = loads if phrase in _ANY_LOAD else self._alike(phrase, planned)
                self._aliases |= {phrase: min(others)} if len(others) == 1 else {}
        wanted = [self._aliases.get(phrase, phrase) for phrase in wanted]
        known = [*self.objects, *planned]
        short = [phrase for phrase in wanted if self._longer_names(phrase, known)]
        exact = (p for p in wanted if p in planned or not (p in short or self.is_vague(p)))
        self._learn(exact)
        self._learn(planned)
        taken = {name for phrase in wanted for name in self.meanings(phrase)}
        for phrase in short:  # "Outfeed" means "outfeed conveyor", if that is the only match.
            longer = set(self._longer_names(phrase, self.objects)) - taken
            if len(longer) == 1 and not self.meanings(phrase) and not self.kinds(phrase):
                self._aliases[phrase] = longer.pop()
        self._learn(wanted)

    def _alike(self, phrase: str, planned: Sequence[str]) -> set[str]:
        """The objects of the same `alike` kind as a phrase: a carton for the goal's "box"."""
        kinds = {kind for kind in self.kinds(phrase) if self.library.kinds[kind].alike}
        details = set(self.words(phrase)) - {self.noun(phrase)}

        def fits(name: str) -> bool:
            return bool(kinds & self.kinds(name)) and details <= set(self.words(name))

        return set(filter(fits, self.objects)) or set(filter(fits, planned))

    def _longer_names(self, phrase: str, names: Iterable[str]) -> list[str]:
        return [name for name in names if set(self.words(phrase)) < set(self.words(name))]

    def _learn(self, phrases: Iterable[str]) -> None:
        """Registers the phrases of one text. One that matches no known object becomes one."""
        phrases = [phrase for phrase in dict.fromkeys(phrases) if phrase not in PRONOUNS]
        for phrase in sorted(phrases, key=lambda text: (self.is_vague(text), -len(text.split()))):
            if self.meanings(phrase):
                continue
            if shorter := self._shorter_name(phrase, phrases):
                self._aliases[phrase] = shorter
            else:
                self.objects.append(phrase)

    def meanings(self, phrase: str) -> list[str]:
        """The objects that a phrase can refer to."""
        phrase = self._aliases.get(phrase, phrase)
        if phrase in self.objects:
            copies = (phrase, *(f"{phrase} {piece}" for piece in _PIECES))
            twins = (name for name in self.objects if _ORDINAL.sub("", name) in copies)
            return list(dict.fromkeys((phrase, *twins)))
        if fuller := [name for name in self.objects if self.describes(phrase, name)]:
            return fuller
        if phrase in ANYTHING:
            return [name for name in self.objects if not self.is_a(name, "fixed")]
        return self.members(self.noun(phrase)) if self.is_vague(phrase) else []

    def mentioned(self, text: str) -> tuple[str, ...]:
        """The objects that a text names, in its order."""
        words = self.words(re.sub(r"'s\b", "", plain(text)))
        spoken = f" {' '.join(words)} "
        whole = [name for name in self.objects if f" {' '.join(self.words(name))} " in spoken]
        nouns = set(words) - {word for name in whole for word in self.words(name)}
        found = whole + [name for name in self.objects if self.noun(name) in nouns]
        return tuple(
            sorted(found, key=lambda name: words.index(self.noun(name)) if self.noun(name) else 0)
        )

    def describes(self, phrase: str, name: str) -> bool:
        """Whether `name` has the noun and all the words of `phrase`: "red apple" for "apple"."""
        same_noun = self.noun(phrase) == self.noun(name)
        return same_noun and set(self.words(phrase)) <= set(self.words(name))

    def is_plural(self, phrase: str) -> bool:
        """Whether it ends in a plural that is not an object's own name: "vials", but not "lens"."""
        last = phrase.rpartition(" ")[2]
        is_own = any(last in name.split() for name in self.meanings(phrase))
        return _singular(last) != last and not is_own

    def is_vague(self, phrase: str) -> bool:
        """Whether the phrase names only a category, such as "fruit" or "object"."""
        kind = self.library.kinds.get(_singular(phrase))
        return phrase in ANYTHING or bool(kind and kind.vague)

    def kinds(self, name: str) -> frozenset[str]:
        if name not in self._kinds:
            ending = f" {' '.join(self._stem(name))}"
            self._kinds[name] = frozenset(
                title
                for title, kind in self.library.kinds.items()
                if any(ending.endswith(f" {' '.join(self.words(word))}") for word in kind.names)
            )
        return self._kinds[name]

    def is_a(self, name: str, kind: str) -> bool:
        return kind in self.kinds(name)

    def may_be_alike(self, name: str, other: str) -> bool:
        """Whether two names may mean one object: the library does not give them distinct kinds."""
        kinds, others = (self.kinds(each) - {"fixed"} for each in (name, other))
        return not (kinds and others and kinds.isdisjoint(others))

    def members(self, kind: str) -> list[str]:
        return [name for name in self.objects if self.is_a(name, kind)]

    def is_part(self, name: str, whole: str) -> bool:
        """Whether `name` is a place within `whole`, like "rack slot 4" or a lathe's chuck."""
        if self.is_a(name, "workholder") and self.is_a(whole, "machine_tool"):
            return True
        is_place = self.kinds(name) & {"compartment", "holder"}
        return bool(is_place) and self.noun(whole) in set(self.words(name)) - {self.noun(name)}

    def door_of(self, name: str) -> str:
        """The object's door or lid ("cnc door" for "cnc mill"), or else the object itself."""
        own = set(self.words(name))
        for door in (*self.members("guard"), *self.members("lid")):
            owner = set(self.words(door)[:-1]) - _ANY_MACHINE
            is_shared = self.is_a(name, "enclosed") and not self.is_a(door, "lid")
            if name != door and (owner <= own if owner else is_shared):
                return door
        return name

    def words(self, text: str) -> list[str]:
        """The words of a text, in the singular and with synonyms replaced."""
        synonyms = self.library.synonyms
        words = [synonyms.get(word, word) for word in map(_singular, re.findall(r"\w+", text))]
        ending = " ".join(words[-2:])
        return [*words[:-2], *synonyms.get(ending, ending).split()] if words[1:] else words

    def noun(self, name: str) -> str:
        if name not in self._nouns:
            self._nouns[name] = "".join(self._stem(name)[-1:])
        return self._nouns[name]

    def _stem(self, name: str) -> list[str]:
        """The words up to the noun, without labels such as the 3 of "slot 3"."""
        words = self.words(_DESCRIPTION.sub("", name))
        while len(words) > 1 and (len(words[-1]) == 1 or re.search(r"\d", words[-1])):
            words.pop()
        return words

    def _shorter_name(self, phrase: str, others: Sequence[str]) -> str | None:
        """The object that a longer phrase means, unless another phrase in the text fits it too."""
        whole, _, part = phrase.rpartition(" ")
        if part in _PARTS + _PIECES and (self.meanings(whole) or whole in others):
            return whole
        for name in self.objects:
            rivals = [other for other in others if self.describes(name, other)]
            if rivals == [phrase] or (name in (f"{phrase} {piece}" for piece in _PIECES)):
                return name
        return None

    def _compound_name(
        self, phrase: str, others: Sequence[str], loads: Collection[str]
    ) -> str | None:
        """Resolves "milk" to "milk carton" or "shelf" to "bookshelf", unless the task uses both."""
        is_place = self.kinds(phrase) & {"flat", "holder", "container"}

        def fits(name: str) -> bool:
            is_packed = self.is_a(name, "packaging") and name.rpartition(" ")[0] == phrase
            is_compound = is_place and not self.kinds(name) and name.endswith(phrase)
            return (is_packed and (name in loads or self.is_a(phrase, "refuse"))) or bool(
                is_compound
            )

        taken = {name for other in others for name in self.meanings(other)}
        found = [name for name in self.objects if fits(name) and name not in taken]
        return found[0] if len(found) == 1 else None
