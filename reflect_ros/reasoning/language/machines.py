"""Guesses the effect of a machine that is not in the library from how the plan uses it."""

from collections.abc import Iterator, Sequence

from reflect_ros.reasoning.domain import PLACES, TURNED_ON, Domain, Fact, GroundRule, Operator


def guess_machine_rules(
    domain: Domain,
    operators: Sequence[Operator],
    goals: Sequence[tuple[Fact, ...]],
    states: Sequence[Fact],
) -> list[GroundRule]:
    """Attributes each goal state that no step or rule gives to the machine that the plan uses."""
    library = domain.library
    effects = [fact for operator in operators for fact in operator.effects]
    given = {fact[:2] for fact in (*effects, *(f for rule in domain.rules for f in rule.then))}
    wanted = dict.fromkeys(fact for goal in goals for fact in goal)
    rules = []
    for fact in wanted:
        group = library.group(fact.predicate)
        if not fact.is_state or fact[:2] in given:
            continue
        is_known = library.knows(fact.predicate)
        rivals = {state.predicate for state in states if library.group(state.predicate) == group}
        needs_work = not library.is_default(fact) or len(rivals) > 1
        if needs_work and (group in library.by_machine or not is_known):
            visits = [
                effect
                for effect in effects
                if effect.subject == fact.subject and effect.predicate in PLACES
            ]
            ways = _ways(
                domain, effects, visits, [visit for visit in visits if visit not in wanted]
            )
            usable = (way for way in ways if not (is_known and _has_rules(way[-1].subject, domain)))
            rules += [GroundRule(way, (fact,)) for way in usable][:1]
    return rules


def _ways(
    domain: Domain, effects: Sequence[Fact], visits: Sequence[Fact], stopovers: Sequence[Fact]
) -> Iterator[tuple[Fact, ...]]:
    """Possible conditions of the rule, likeliest first: in the machine, then in a holder."""
    running = [fact for fact in effects if fact.predicate == TURNED_ON]
    for visit in visits:
        switch = Fact(visit.object, TURNED_ON)
        if switch in running or domain.names.is_a(visit.object, "appliance"):
            yield visit, switch
    for visit in stopovers:
        if not domain.names.is_a(visit.object, "surface"):
            yield from ((visit, switch) for switch in running)
    if not visits:
        yield from ((switch,) for switch in running)


def _has_rules(name: str, domain: Domain) -> bool:
    return any(domain.library.kinds[kind].rules for kind in domain.names.kinds(name))
