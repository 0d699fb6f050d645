"""Binds a parsed goal's phrases to the episode's objects, in the terms that the scenes use."""

from collections.abc import Sequence
from itertools import islice, product

from reflect_ros.reasoning.domain import (
    AT,
    CLOSED,
    EMPTY,
    FILLED,
    INSIDE,
    ON_TOP_OF,
    PLACES,
    Domain,
    Fact,
    Operator,
)
from reflect_ros.reasoning.language.goal import Goal
from reflect_ros.reasoning.language.machines import guess_machine_rules
from reflect_ros.reasoning.language.quantities import MAX_INTERPRETATIONS, choices

Interpretation = tuple[Fact, ...]
# These states are observed on the holder: "the part is clamped in the vise" is the vise's state.
_FASTENINGS = ("lock", "seal", "clamp")


def goal_interpretations(
    goal: Goal, domain: Domain, operators: Sequence[Operator], seen: Sequence[Fact]
) -> list[Interpretation]:
    """Each set of facts that would satisfy the goal. Also adds guessed machine rules to `domain`.

    `seen` holds the facts of every scene, in order of time.
    """
    phrases = list(dict.fromkeys(name for fact in goal.facts for name in fact.things))
    options = islice(product(*(choices(p, domain.names) for p in phrases)), MAX_INTERPRETATIONS)
    bindings = [dict(zip(phrases, option, strict=True)) for option in options]
    observed = _ObservedFacts(domain, seen)

    def bound(facts: Sequence[Fact], binding: dict[str, tuple[str, ...]]) -> Interpretation:
        return tuple(
            domain.canonical(fact.bound(dict(zip(fact.things, names, strict=True))))
            for fact in facts
            for names in product(*(binding[phrase] for phrase in fact.things))
        )

    found = [observed.reworded(bound(goal.facts, binding)) for binding in bindings]
    domain.rules += guess_machine_rules(domain, operators, found, (*seen, *goal.facts))
    effects = {fact for operator in operators for fact in operator.effects}
    labels = {fact for binding in bindings for fact in bound(goal.labels, binding)}
    idle = {fact for fact in labels - effects if observed.only_identifies(fact, effects)}
    return [
        tuple(fact for fact in interpretation if fact not in idle) for interpretation in found
    ] or [()]


class _ObservedFacts:
    """Every fact of every scene, used to restate a goal in terms that can be observed."""

    def __init__(self, domain: Domain, seen: Sequence[Fact]) -> None:
        self._domain, self._seen = domain, seen

    def reworded(self, interpretation: Interpretation) -> Interpretation:
        return tuple(
            dict.fromkeys(new for f in interpretation for new in self._as_seen(f, interpretation))
        )

    def only_identifies(self, label: Fact, effects: set[Fact]) -> bool:
        """Whether an adjective only says which object is meant, as in "the used tip".

        It does if the state held when first observed. If the state was never observed, it does
        unless a rule could produce it and the plan leaves that rule's conditions unmet.
        """
        if states := self._states_like(label):
            return states[0] == label
        rules = self._domain.rules_giving(label)
        return not rules or any(
            {f for f in rule.when if not f.negated} <= effects for rule in rules
        )

    def _as_seen(self, fact: Fact, interpretation: Interpretation) -> list[Fact]:
        others: list[Fact] = []
        if fact.predicate in PLACES:
            others = self._in_a_part(fact) or self._on_a_holder(fact)
        elif fact.predicate == FILLED and fact.object and not fact.negated:
            things = self._domain.names.meanings(fact.object)
            others = [f for name in things if (f := Fact(name, INSIDE, fact.subject)) in self._seen]
        elif fact.predicate == EMPTY and not self._states_like(fact):
            others = [~f for f in self._seen if f.predicate in PLACES and f.object == fact.subject]
        elif self._group(fact) in _FASTENINGS and not self._states_like(fact):
            holders = (f.object for f in interpretation if f[:2] == (fact.subject, INSIDE))
            moved = (self._domain.canonical(fact._replace(subject=name)) for name in holders)
            others = list(filter(self._states_like, moved))
        return others or self._under_a_lid(fact) or [fact]

    def _in_a_part(self, fact: Fact) -> list[Fact]:
        """Restates "in the rack" as "in rack slot 4", if that is where the object was observed."""
        places = [f for f in self._seen if f.subject == fact.subject and f.predicate in PLACES]
        if any(place.object == fact.object for place in places):
            return []
        parts = [p for p in places if self._domain.names.is_part(p.object, fact.object)]
        return [part._replace(negated=fact.negated) for part in parts[-1:]]

    def _on_a_holder(self, fact: Fact) -> list[Fact]:
        """Widens "on the rack" to "in or on the rack". "In the rack" is not widened."""
        is_racked = fact.predicate == ON_TOP_OF and self._domain.names.is_a(fact.object, "holder")
        return [fact._replace(predicate=AT)] * is_racked

    def _under_a_lid(self, fact: Fact) -> list[Fact]:
        """Restates "jar is closed" as "lid is on jar", unless the jar's state was seen later."""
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
