"""The library grounded on one episode's objects: each skill call's preconditions and effects."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from reflect_ros.model.diagnosis import Cause, SkillCall
from reflect_ros.reasoning.domain.beliefs import BeliefState
from reflect_ros.reasoning.domain.facts import (
    CLOSED,
    FILLED,
    GRIPPER_EMPTY,
    HELD,
    INSIDE,
    ON_TOP_OF,
    PLACES,
    SLICED,
    Fact,
    the,
)
from reflect_ros.reasoning.domain.library import ObstacleSpec, Rule, Skill
from reflect_ros.reasoning.domain.names import Names

_LIQUID = "{liquid}"
_JAWS = {"clamped": CLOSED, "tight": CLOSED, "unclamped": "open", "loose": "open"}


@dataclass(frozen=True)
class GroundRule:
    """A library rule with its variables bound. If all of `when` hold, `then` becomes true."""

    when: tuple[Fact, ...]
    then: tuple[Fact, ...]


@dataclass(frozen=True)
class Obstacle:
    """A negative precondition: the step may fail while all of `facts` hold."""

    facts: tuple[Fact, ...]
    certain: bool = False
    """The step cannot work at all. The fields below are those of `ObstacleSpec`."""
    cause: Cause | None = None
    unless_intended: bool = False
    live_only: bool = False

    @property
    def key_fact(self) -> Fact:
        """The fact to make false in order to remove the obstacle."""
        return self.facts[-1]


@dataclass(frozen=True, eq=False)
class Operator:
    """A skill with its arguments. `Domain` caches operators, so they are compared by identity."""

    call: SkillCall
    effects: tuple[Fact, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    rules: tuple[GroundRule, ...] = ()
    unwise: tuple[Obstacle, ...] = ()
    """Conditions that a correction avoids. They are never reported as a failure's cause."""


class Domain:
    """The planning domain of one episode: its objects, operators and rules."""

    def __init__(self, names: Names, liquids: Iterable[str] = ()) -> None:
        self.names = names
        self.library = names.library
        self.skills = dict(self.library.skills)
        self._liquids = list(liquids)
        self._operators: dict[tuple[str, tuple[str, ...]], Operator] = {}
        self.rules = [
            rule
            for title, kind in self.library.kinds.items()
            if kind.rules and names.members(title)
            for rule in self._ground_rules(kind.rules, {})
        ]
        self._liquids += (fact.object for rule in self.rules for fact in rule.then if fact.object)

    def canonical(self, fact: Fact) -> Fact:
        """Normalises a fact: "in" a table becomes "on" it, and a closed lathe its closed door."""
        if fact.predicate in _JAWS and self.names.is_a(fact.subject, "workholder"):
            return fact._replace(predicate=_JAWS[fact.predicate])
        if self.library.group(fact.predicate) == self.library.group(CLOSED):
            return fact._replace(subject=self.names.door_of(fact.subject))
        if fact.predicate in PLACES and self.names.is_a(fact.object, "shallow"):
            return fact._replace(predicate=INSIDE)
        if fact.predicate in PLACES and self.names.is_a(fact.object, "flat"):
            return fact._replace(predicate=ON_TOP_OF)
        return fact

    def operator(self, name: str, args: tuple[str, ...]) -> Operator:
        if name in ("put_in", "put_on"):
            asked = Fact(args[0], INSIDE if name == "put_in" else ON_TOP_OF, args[1])
            name = "put_in" if self.canonical(asked).predicate == INSIDE else "put_on"
        if (name, args) not in self._operators:
            self._operators[name, args] = self._operator(name, self.skills[name], args)
        return self._operators[name, args]

    def on_slice_of(self, whole: str, operator: Operator) -> Operator:
        """The operator with one more precondition: that `whole` has been sliced."""
        key = f"{operator.call.skill} a slice", operator.call.args
        obstacles = (*operator.obstacles, Obstacle((~Fact(whole, SLICED),)))
        return self._operators.setdefault(key, replace(operator, obstacles=obstacles))

    def play(self, world: BeliefState, operator: Operator, time: float = 0.0) -> None:
        """Applies an operator's effects and then the rules to `world`, as presumed facts."""
        follows = [
            fact for rule in operator.rules if world.all_hold(rule.when) for fact in rule.then
        ]
        _presume(world, (*operator.effects, *follows), time)
        self.apply_rules(world, time)

    def apply_rules(self, world: BeliefState, time: float = 0.0) -> None:
        """Applies each rule whose conditions hold, such as a running faucet filling a pot."""
        active = [rule for rule in self.rules if world.all_hold(rule.when)]
        _presume(world, (fact for rule in active for fact in rule.then), time)

    def achievers(
        self, fact: Fact, skills: Iterable[str], spare: Sequence[str] = ()
    ) -> Iterator[Operator]:
        """The calls that can make a fact true. `spare` objects are tried for unbound arguments."""
        for name in skills:
            skill = self.skills[name]
            for text in (*skill.effects, *(text for rule in skill.rules for text in rule.then)):
                effect = self.library.pattern(text)
                if effect.predicate != fact.predicate or len(effect.things) != len(fact.things):
                    continue
                roles = dict(zip(effect.things, fact.things, strict=True))
                choices = [
                    [roles[f"{{{arg}}}"]]
                    if f"{{{arg}}}" in roles
                    else [*self.names.members(skill.usually.get(arg, "")), *spare]
                    for arg in skill.args
                ]
                distinct = (args for args in product(*choices) if len({*args}) == len(args))
                yield from (self.operator(name, args) for args in distinct)

    def rules_giving(self, fact: Fact) -> list[GroundRule]:
        def gives(effect: Fact) -> bool:
            return effect[:2] == fact[:2] and fact.object in ("", effect.object)

        return [rule for rule in self.rules if not fact.negated and any(map(gives, rule.then))]

    def remedy(self, fact: Fact) -> str:
        """What to do to make a fact true, such as "open the drawer"."""
        if fact.negated and fact.predicate == HELD:
            return f"put down {the(fact.subject)}"
        if fact.negated and fact.is_relation:
            return f"move {the(fact.subject)} out of the way"
        fact = self.library.opposite(~fact) if fact.negated else fact
        for operator in self.achievers(fact, self.skills):
            if len(operator.call.args) == len(fact.things):
                return self.worded(operator)
        request = self.library.requests.get(fact.predicate, f"make sure that {fact}")
        for title, kind in self.library.kinds.items():
            gives = (self.library.pattern(text)[1:] for rule in kind.rules for text in rule.then)
            if fact.object and fact[1:] in gives:
                request += f", using a {title.replace('_', ' ')}"
        return request.replace("{object}", the(fact.subject))

    def worded(self, operator: Operator) -> str:
        return self.skills[operator.call.skill].text(tuple(map(the, operator.call.args)))

    def _operator(self, name: str, skill: Skill, args: tuple[str, ...]) -> Operator:
        roles = {f"{{{role}}}": arg for role, arg in zip(skill.args, args, strict=True)}
        obstacles = (
            *(self._unmet_need(need, roles) for need in skill.needs),
            *self._obstacles(skill.prevented_by, roles, certain=True),
            *self._obstacles(skill.hindered_by, roles, certain=False),
        )
        effects = tuple(map(self.canonical, self._facts(skill.effects, roles)))
        rules = tuple(self._ground_rules(skill.rules, roles))
        if any(f.predicate == FILLED and self.names.is_a(f.subject, "sink") for f in effects):
            effects = tuple(
                fact for rule in rules if not rule.when for fact in rule.then
            )  # A sink drains.
        unwise = tuple(self._obstacles(skill.unwise, roles, certain=False))
        return Operator(SkillCall(name, args, skill.text(args)), effects, obstacles, rules, unwise)

    def _unmet_need(self, need: str, roles: Mapping[str, str]) -> Obstacle:
        """The obstacle for an entry of `needs`: that no object satisfies it."""
        ways = [self._facts((need,), names)[0] for names in self._bindings((need,), roles)]
        if ways:
            return Obstacle(tuple(~fact for fact in ways), certain=True)
        unnamed = self._facts((need,), {name: name.strip("{}") for name in _variables((need,))})
        return Obstacle((GRIPPER_EMPTY, ~unnamed[0]), certain=True)

    def _obstacles(
        self, specs: Iterable[ObstacleSpec], roles: Mapping[str, str], certain: bool
    ) -> Iterator[Obstacle]:
        for spec in specs:
            kinds = spec.only_for.items()
            if not all(self.names.is_a(roles.get(f"{{{arg}}}", ""), kind) for arg, kind in kinds):
                continue
            for names in self._bindings(spec.when, roles):
                facts = self._facts(spec.when, names)
                if not (facts[-1].is_relation and self.names.is_a(facts[-1].subject, "fixed")):
                    yield Obstacle(
                        facts,
                        certain,
                        spec.cause,
                        spec.unless_intended,
                        spec.live_only,
                    )

    def _ground_rules(
        self, rules: Iterable[Rule], roles: Mapping[str, str]
    ) -> Iterator[GroundRule]:
        for rule in rules:
            for names in self._bindings((*rule.when, *rule.then), roles):
                yield GroundRule(self._facts(rule.when, names), self._facts(rule.then, names))

    def _facts(self, texts: Iterable[str], names: Mapping[str, str]) -> tuple[Fact, ...]:
        facts = (self.library.pattern(text).bound(names) for text in texts)
        return tuple(self.canonical(fact) if fact.is_state else fact for fact in facts)

    def _bindings(self, texts: Sequence[str], roles: Mapping[str, str]) -> Iterator[dict[str, str]]:
        """Each way to fill the variables that are not arguments, all with different objects."""
        free = [name for name in _variables(texts) if name not in roles]
        for choice in product(*map(self._range, free)):
            if len({*choice} - {*roles.values()}) == len(choice):
                yield {**roles, **dict(zip(free, choice, strict=True))}

    def _range(self, variable: str) -> list[str]:
        """A variable named after a kind ranges over its members, and any other over all objects."""
        if variable == _LIQUID:
            return list(dict.fromkeys(self._liquids))
        kind = variable.strip("{}")
        return self.names.members(kind) if kind in self.library.kinds else self.names.objects


def _variables(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\{\w+\}", " ".join(texts))))


def _presume(world: BeliefState, facts: Iterable[Fact], time: float) -> None:
    for fact in facts:
        names_liquid = fact.is_state and fact.object and fact not in world.at(world.slot(fact))
        if not world.truth(fact) or names_liquid:  # A fact that was observed stays observed.
            world.assume(fact, time=time)
