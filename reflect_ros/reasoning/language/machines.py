"""What a machine that the library lacks is for, guessed from how the plan uses it."""

from collections.abc import Iterator, Sequence

from reflect_ros.reasoning.domain.facts import PLACES, TURNED_ON, Fact
from reflect_ros.reasoning.domain.operators import Domain, Law, Operator


def guess_machine_laws(
    domain: Domain,
    operators: Sequence[Operator],
    goals: Sequence[tuple[Fact, ...]],
    states: Sequence[Fact],
) -> list[Law]:
    """A goal's state that nothing else gives must come from the machine that the object visits."""
    library = domain.library
    effects = [fact for operator in operators for fact in operator.effects]
    given = {fact[:2] for fact in (*effects, *(f for law in domain.laws for f in law.then))}
    wanted = dict.fromkeys(fact for goal in goals for fact in goal)
    laws = []
    for fact in wanted:
        group = library.group(fact.predicate)
        if not fact.is_state or fact[:2] in given:
            continue
        is_known = library.knows(fact.predicate)
        rivals = {state.predicate for state in states if library.group(state.predicate) == group}
        needs_work = not library.is_resting(fact) or len(rivals) > 1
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
            laws += [Law(way, (fact,)) for way in usable][:1]
    return laws


def _ways(
    domain: Domain, effects: Sequence[Fact], visits: Sequence[Fact], stopovers: Sequence[Fact]
) -> Iterator[tuple[Fact, ...]]:
    """The likeliest first: in the machine itself, then in a holder such as a lathe's chuck."""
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
