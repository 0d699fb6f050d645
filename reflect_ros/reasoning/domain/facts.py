"""Facts, which make up goals, preconditions and observations, and their wording in English."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reflect_ros.model.scene import Predicate

INSIDE = Predicate.INSIDE.value
ON_TOP_OF = Predicate.ON_TOP_OF.value
AT = "at"
"""Inside or on top of: what "move it to the tray" asks for."""
HELD = "held"
FILLED = "filled"
EMPTY = "empty"
TURNED_ON = "turned on"
CLOSED = "closed"
SLICED = "sliced"
NOTHING = "nothing"

PLACES = frozenset((INSIDE, ON_TOP_OF, AT))
BESIDE = frozenset(predicate.value for predicate in Predicate) - PLACES


class Fact(NamedTuple):
    subject: str
    predicate: str
    """A relation, a state, or HELD."""
    object: str = ""
    """The other end of a relation, or what the subject is FILLED with."""
    negated: bool = False

    def __str__(self) -> str:
        return self.worded("is")

    def worded(self, verb: str) -> str:
        if self.predicate == HELD:
            rest = "in the gripper"
        elif self.predicate == FILLED and self.object:
            rest = f"filled with {self.object}"
        else:
            rest = f"{self.predicate} {the(self.object)}".strip()
        return f"{the(self.subject)} {verb} {'not ' * self.negated}{rest}"

    def __invert__(self) -> "Fact":
        return self._replace(negated=not self.negated)

    @property
    def is_state(self) -> bool:
        return self.predicate != HELD and not self.is_relation

    @property
    def is_relation(self) -> bool:
        return self.predicate in PLACES or self.predicate in BESIDE

    @property
    def things(self) -> tuple[str, ...]:
        """The objects that the fact is about."""
        if self.subject == NOTHING:
            return ()
        return (self.subject, self.object) if self.is_relation else (self.subject,)

    def bound(self, names: Mapping[str, str]) -> "Fact":
        """The fact with its variables or phrases replaced by the given names."""
        subject, other = (names.get(name, name) for name in (self.subject, self.object))
        return Fact(subject, self.predicate, other, self.negated)


GRIPPER_EMPTY = Fact(NOTHING, HELD)


def the(name: str) -> str:
    """A name with its article, unless it ends in a label: "the mug", but "slot 3"."""
    if not name or name == NOTHING:
        return name
    label = name.rpartition(" ")[2]
    return name if len(label) == 1 or label[-1].isdigit() else f"the {name}"


def listed(parts: Iterable[object]) -> str:
    """Joins the distinct parts as "a, b and c"."""
    *most, last = [*dict.fromkeys(map(str, parts))] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def sentence(text: str) -> str:
    """The text with a capital letter and a full stop."""
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."
