"""A goal's facts about phrases, as facts about the episode's objects."""

from collections.abc import Sequence
from itertools import islice, product

from reflect_ros.reasoning.domain.facts import (
    AT,
    CLOSED,
    EMPTY,
    FILLED,
    INSIDE,
    ON_TOP_OF,
    PLACES,
    Fact,
)
from reflect_ros.reasoning.domain.operators import Domain, Operator
from reflect_ros.reasoning.language.goal import Goal
from reflect_ros.reasoning.language.machines import guess_machine_laws
from reflect_ros.reasoning.language.quantities import MAX_READINGS, choices

Reading = tuple[Fact, ...]
# "The part is clamped in the vise" is seen on the vise.
_FASTENINGS = ("lock", "seal", "clamp")


def readings(
    goal: Goal, domain: Domain, operators: Sequence[Operator], seen: Sequence[Fact]
) -> list[Reading]:
    """Any one will do. `seen` is all that the scenes say, in order. The domain learns machines."""
    phrases = list(dict.fromkeys(name for fact in goal.facts for name in fact.things))
    options = islice(product(*(choices(p, domain.names) for p in phrases)), MAX_READINGS)
    bindings = [dict(zip(phrases, option, strict=True)) for option in options]
    sight = _Sight(domain, seen)

    def bound(facts: Sequence[Fact], binding: dict[str, tuple[str, ...]]) -> Reading:
        return tuple(
            domain.canonical(fact.bound(dict(zip(fact.things, names, strict=True))))
            for fact in facts
            for names in product(*(binding[phrase] for phrase in fact.things))
        )

    found = [sight.reworded(bound(goal.facts, binding)) for binding in bindings]
    domain.laws += guess_machine_laws(domain, operators, found, (*seen, *goal.facts))
    effects = {fact for operator in operators for fact in operator.effects}
    labels = {fact for binding in bindings for fact in bound(goal.labels, binding)}
    idle = {fact for fact in labels - effects if sight.only_identifies(fact, effects)}
    return [tuple(fact for fact in reading if fact not in idle) for reading in found] or [()]


class _Sight:
    """What the scenes ever say, so that a goal can be put in the same terms."""

    def __init__(self, domain: Domain, seen: Sequence[Fact]) -> None:
        self._domain, self._seen = domain, seen

    def reworded(self, reading: Reading) -> Reading:
        return tuple(dict.fromkeys(new for f in reading for new in self._as_seen(f, reading)))

    def only_identifies(self, label: Fact, effects: set[Fact]) -> bool:
        """As in "the used tip": it was so at first sight, or nothing tells and no work is due."""
        if states := self._states_like(label):
            return states[0] == label
        laws = self._domain.laws_giving(label)
        return not laws or any({f for f in law.when if not f.negated} <= effects for law in laws)

    def _as_seen(self, fact: Fact, reading: Reading) -> list[Fact]:
        others: list[Fact] = []
        if fact.predicate in PLACES:
            others = self._in_a_part(fact) or self._on_a_holder(fact)
        elif fact.predicate == FILLED and fact.object and not fact.negated:
            things = self._domain.names.meanings(fact.object)
            others = [f for name in things if (f := Fact(name, INSIDE, fact.subject)) in self._seen]
        elif fact.predicate == EMPTY and not self._states_like(fact):
            others = [~f for f in self._seen if f.predicate in PLACES and f.object == fact.subject]
        elif self._group(fact) in _FASTENINGS and not self._states_like(fact):
            holders = (f.object for f in reading if f[:2] == (fact.subject, INSIDE))
            moved = (self._domain.canonical(fact._replace(subject=name)) for name in holders)
            others = list(filter(self._states_like, moved))
        return others or self._under_a_lid(fact) or [fact]

    def _in_a_part(self, fact: Fact) -> list[Fact]:
        """What is in "rack slot 4" is in the rack, and what is in the chuck is in the lathe."""
        places = [f for f in self._seen if f.subject == fact.subject and f.predicate in PLACES]
        if any(place.object == fact.object for place in places):
            return []
        parts = [p for p in places if self._domain.names.is_part(p.object, fact.object)]
        return [part._replace(negated=fact.negated) for part in parts[-1:]]

    def _on_a_holder(self, fact: Fact) -> list[Fact]:
        """What is in a rack is on it too, though what lies on a rack is not in it."""
        is_racked = fact.predicate == ON_TOP_OF and self._domain.names.is_a(fact.object, "holder")
        return [fact._replace(predicate=AT)] * is_racked

    def _under_a_lid(self, fact: Fact) -> list[Fact]:
        """A jar is closed by its lid being on, unless a later look says how it is."""
        if CLOSED not in (fact.predicate, self._domain.library.implies.get(fact.predicate)):
            return []
        lids = [Fact(lid, ON_TOP_OF, fact.subject) for lid in self._domain.names.members("lid")]
        signs = {*lids, *self._states_like(fact)}
        last = [sign for sign in self._seen if sign in signs][-1:]
        return [sign for sign in last if sign in lids and self._group(fact) not in _FASTENINGS]

    def _states_like(self, fact: Fact) -> list[Fact]:
        own = (other for other in self._seen if other.subject == fact.subject)
        return [other for other in own if self._group(other) == self._group(fact)]

    def _group(self, fact: Fact) -> str:
        return self._domain.library.group(fact.predicate)
