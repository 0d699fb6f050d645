"""The belief state. A fact is true, false or unknown, and either observed or only presumed."""

from collections.abc import Iterable
from typing import NamedTuple

from reflect_ros.model.scene import Predicate
from reflect_ros.reasoning.domain.facts import (
    AT,
    BESIDE,
    FILLED,
    GRIPPER_EMPTY,
    HELD,
    INSIDE,
    ON_TOP_OF,
    PLACES,
    Fact,
)
from reflect_ros.reasoning.domain.names import Names

Slot = tuple[str, str]
"""A state variable: an object, and its PLACE, its NEIGHBOURS or one of its groups of states."""
GRIPPER: Slot = ("", HELD)
PLACE, NEIGHBOURS = "#place", "#neighbours"
_LEVEL = (Predicate.LEFT_OF, Predicate.RIGHT_OF)


class Belief(NamedTuple):
    """The value of one slot, whether it was observed, and the time of its last update."""

    facts: frozenset[Fact]
    seen: bool = False
    time: float = 0.0


def _may_be_alike(content: str, other: str) -> bool:
    """Whether two contents may be the same: "water" matches "distilled water" and "liquid"."""
    words, others = (set(text.split()) - {"liquid"} for text in (content, other))
    return words <= others or others <= words


class BeliefState:
    """What is believed about every object at one moment. Variables call it `world`."""

    def __init__(self, names: Names, beliefs: dict[Slot, Belief] | None = None) -> None:
        self.names, self.library = names, names.library
        self.beliefs = beliefs or {}

    def copy(self) -> "BeliefState":
        return BeliefState(self.names, dict(self.beliefs))

    def slot(self, fact: Fact) -> Slot:
        if fact.predicate == HELD:
            return GRIPPER
        if fact.predicate in PLACES:
            return fact.subject, PLACE
        if fact.predicate in BESIDE:
            return fact.subject, NEIGHBOURS
        return fact.subject, self.library.group(fact.predicate)

    def belief(self, fact: Fact) -> Belief | None:
        return self.beliefs.get(self.slot(fact))

    def at(self, slot: Slot) -> list[Fact]:
        return sorted(self.beliefs[slot].facts) if slot in self.beliefs else []

    @property
    def held(self) -> str:
        grip = min(self.beliefs[GRIPPER].facts) if GRIPPER in self.beliefs else GRIPPER_EMPTY
        return "" if grip == GRIPPER_EMPTY else grip.subject

    def has(self, fact: Fact) -> bool:
        """Whether the fact itself is believed, as opposed to following from others."""
        if fact.predicate in PLACES:
            return fact in self.at(self.slot(fact))
        return bool(self.truth(fact))

    def truth(self, fact: Fact) -> bool | None:
        """None if unknown. A placement also holds through a chain of supports or containers."""
        if fact.negated:
            opposite = self.truth(~fact)
            return None if opposite is None else not opposite
        belief = self.belief(fact)
        if belief is None:
            return None
        if fact.predicate in PLACES:
            return bool(self._chain(fact))
        if fact.predicate in BESIDE:
            return self._is_beside(fact, belief)
        if fact.predicate == FILLED:  # A camera often sees that a vessel is full, not of what.
            return any(
                known.predicate == FILLED and _may_be_alike(known.object, fact.object)
                for known in belief.facts
            )
        return fact in belief.facts

    def all_hold(self, facts: Iterable[Fact]) -> bool:
        """Tests conditions. A negated one holds unless its opposite is known to be true."""
        return all(not self.truth(~fact) if fact.negated else self.truth(fact) for fact in facts)

    def is_seen(self, fact: Fact) -> bool:
        """Whether the fact's truth or falsehood rests on observation."""
        chain = self._chain(fact) if fact.predicate in PLACES else []
        if not (chain or self._has_its_objects(fact)):
            return False
        beliefs = chain or [self.beliefs.get(self.slot(fact), Belief(frozenset()))]
        return self.truth(fact) is not None and all(belief.seen for belief in beliefs)

    def shows(self, fact: Fact) -> bool:
        """Whether the fact was observed to be true."""
        return self.truth(fact) is True and self.is_seen(fact)

    def refutes(self, fact: Fact) -> bool:
        """Whether the fact was observed to be false."""
        return self.truth(fact) is False and self.is_seen(fact)

    def assume(self, fact: Fact, seen: bool = False, time: float = 0.0) -> None:
        """Makes a fact true, replacing the facts that it excludes."""
        slot = self.slot(fact)
        if fact.negated:
            if self.truth(fact) is False:
                del self.beliefs[slot]
        elif fact.predicate == FILLED and not fact.object and self.truth(fact):
            self.beliefs[slot] = self.beliefs[slot]._replace(seen=seen, time=time)
        elif fact.predicate == HELD:
            self._hold(fact, Belief(frozenset((fact,)), seen, time))
        else:
            self.believe(slot, Belief(frozenset((fact,)), seen, time))

    def believe(self, slot: Slot, belief: Belief) -> None:
        """Sets a slot. Giving the held object a place empties the gripper."""
        self.beliefs[slot] = belief
        if slot[1] == PLACE and slot[0] == self.held:
            self.beliefs[GRIPPER] = belief._replace(facts=frozenset((GRIPPER_EMPTY,)))

    def mark_presumed(self, slots: Iterable[Slot]) -> None:
        """Keeps the slots' values, but no longer counts them as observed."""
        for slot in [slot for slot in slots if slot in self.beliefs]:
            self.beliefs[slot] = self.beliefs[slot]._replace(seen=False)

    def is_carried(self, place: Fact) -> bool:
        """Whether the object moves with its support: it is inside it, or on a flat one."""
        is_dish = place.predicate == ON_TOP_OF and self.names.is_a(place.object, "flat")
        return is_dish or place.predicate == INSIDE

    def _has_its_objects(self, fact: Fact) -> bool:
        """Whether enough of the fact's objects were observed to decide it.

        A place that was never detected may be where the load is, under another name or none. So a
        placement there is decided only if the load is in the gripper or on the floor.
        """
        if self.names.seen.issuperset(fact.things):
            return True
        if fact.negated or not fact.is_relation:
            return not fact.negated
        places = self.at((fact.subject, PLACE))
        return any(p.predicate == HELD or self.names.is_a(p.object, "floor") for p in places)

    def _hold(self, fact: Fact, belief: Belief) -> None:
        self.beliefs.pop((self.held, PLACE), None)
        self.beliefs[GRIPPER] = belief
        if fact != GRIPPER_EMPTY:
            self.beliefs[fact.subject, PLACE] = belief
            self.beliefs[fact.subject, NEIGHBOURS] = Belief(frozenset(), time=belief.time)

    def _chain(self, fact: Fact, visited: tuple[str, ...] = ()) -> list[Belief]:
        """The beliefs that make a placement true: a cup on a plate in a box is in the box."""
        belief = self.belief(fact)
        if belief is None or fact.subject in visited:
            return []
        for known in belief.facts:
            if known.object == fact.object:
                if fact.predicate == known.predicate or AT in (fact.predicate, known.predicate):
                    return [belief]
                continue
            is_stacked = known.predicate == ON_TOP_OF and self._is_stack(known, fact.object)
            if is_stacked or (fact.predicate in (INSIDE, AT) and self.is_carried(known)):
                is_held = fact.predicate == AT and self.names.is_a(fact.object, "holder")
                relation = fact.predicate if is_stacked or is_held else INSIDE
                carrier = Fact(known.object, relation, fact.object)
                if rest := self._chain(carrier, (*visited, fact.subject)):
                    return [belief, *rest]
        return []

    def _is_stack(self, place: Fact, base: str) -> bool:
        """Whether like objects are stacked: a box on a box on a pallet is on the pallet."""
        is_alike = self.names.noun(place.subject) == self.names.noun(place.object)
        return is_alike and self.names.is_a(base, "flat") and not self.names.is_a(base, "single")

    def _is_beside(self, fact: Fact, belief: Belief) -> bool | None:
        """A relation is stored under both of its objects. The later observation decides."""
        other = self.beliefs.get((fact.object, NEIGHBOURS))
        if fact in belief.facts and (not other or fact in other.facts or other.time < belief.time):
            return True
        sides = (fact._replace(predicate=side) for side in _LEVEL)
        if not other or (fact.predicate == Predicate.NEAR and not belief.facts.isdisjoint(sides)):
            return None
        return False if other.time == belief.time else None
