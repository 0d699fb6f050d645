"""Turns scene graphs and sounds into facts, and updates a belief state with them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from reflect_ros.model.robot import Grip
from reflect_ros.model.scene import CAPTION_FRAME, UNKNOWN_OBJECT, Predicate, SceneGraph
from reflect_ros.reasoning.domain import (
    AT,
    BESIDE,
    EMPTY,
    FILLED,
    GRIPPER,
    GRIPPER_EMPTY,
    HELD,
    INSIDE,
    NEIGHBOURS,
    PLACE,
    PLACES,
    SLICED,
    Belief,
    BeliefState,
    Domain,
    Fact,
    Slot,
    bare,
    is_unnamed,
    plain,
)
from reflect_ros.reasoning.replay.visibility import Visibility

_PAIRS = (
    (Predicate.LEFT_OF.value, Predicate.RIGHT_OF.value),
    (Predicate.ABOVE.value, Predicate.BELOW.value),
    (Predicate.NEAR.value, Predicate.NEAR.value),
)
_CONVERSE = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_OBJECT = attrgetter("name", "states", "seen")
_RELATION = attrgetter("subject", "predicate", "object", "seen")
_APART = (Predicate.LEFT_OF, Predicate.RIGHT_OF)
_PLACE = re.compile(
    r"(?:(?P<at>at)(?! \d| rest)|(?:not|no longer) (?:inside|in|on top of|on)|outside(?: of)?)"
    r" (?P<place>.+)"
)
_SOUND = re.compile(r"(?:the )?(.+) (?:(?:turn|switche)s (on|off)|(open|close)s)")


@dataclass(frozen=True)
class ParsedScene:
    """The facts of one scene graph."""

    facts: dict[Fact, bool]
    """Its states and relations: True if observed now, False if only remembered."""
    slots: dict[Slot, frozenset[Fact]]
    """The same facts, grouped by the slot that they update."""
    present: frozenset[str]
    visible: frozenset[str]


class Observer:
    """Parses an episode's scenes. Most are identical, so the results are cached by content."""

    def __init__(self, domain: Domain, visibility: Visibility) -> None:
        self._domain, self._visibility = domain, visibility
        self._parsed: dict[object, ParsedScene] = {}

    def parse(self, scene: SceneGraph) -> ParsedScene:
        content = (*map(_OBJECT, scene.objects), *map(_RELATION, scene.relations), scene.held)
        if (parsed := self._parsed.get(content)) is None:
            parsed = self._parsed[content] = _parse(scene, self._domain)
        return parsed

    def observe(
        self,
        world: BeliefState,
        scene: SceneGraph,
        time: float,
        stale: Collection[Fact] = (),
        reaching_for: str = "",
    ) -> None:
        """Updates `world` from a scene. Remembered facts in `stale` only fill empty slots."""
        parsed = self.parse(scene)
        is_measured = scene.frame != CAPTION_FRAME
        was_carrying = world.shows(Fact(world.held, HELD))
        if is_measured and scene.grip is Grip.UNKNOWN:
            world.mark_presumed([GRIPPER])
        _forget_vacated_places(world, parsed, time, is_measured)
        _forget_emptiness(world, parsed)
        for slot, found in parsed.slots.items():
            is_fresh = slot[1] == NEIGHBOURS or any(
                parsed.facts[f] or f not in stale for f in found
            )
            if not is_fresh and slot in world.beliefs:
                continue
            if slot[1] in (PLACE, NEIGHBOURS):
                world.believe(slot, Belief(found, True, time))
            else:
                world.assume(max(found), True, time)
        if scene.grip is not Grip.UNKNOWN:
            grip, is_seen = self._grip(scene, world.held or reaching_for, time)
            # A hidden, unlabelled object "in the gripper" may be the load that was just released.
            is_hidden = is_unnamed(grip.subject) and grip.subject in parsed.present - parsed.visible
            may_be_released = is_hidden and (was_carrying or world.held == grip.subject)
            world.assume(grip, is_seen and not may_be_released, time)

    def _grip(self, scene: SceneGraph, expected: str, time: float) -> tuple[Fact, bool]:
        """What the gripper holds, and whether that is seen and not only presumed."""
        held, names = plain(scene.held) or UNKNOWN_OBJECT, self._domain.names
        if scene.grip is Grip.EMPTY or (held != expected and names.is_a(held, "fixed")):
            return GRIPPER_EMPTY, True  # Gripping a handle or a knob does not count as holding.
        if expected in ("", held):
            return Fact(held, HELD), True
        # The fingers hide the load, so it is another object only if `expected` is seen elsewhere.
        if is_unnamed(held):
            is_other = expected in self.parse(scene).visible
            return Fact(held if is_other else expected, HELD), expected in names.seen
        is_other = self._visibility.are_distinct(expected, held, time)
        return Fact(held if is_other else expected, HELD), is_other


def _parse(scene: SceneGraph, domain: Domain) -> ParsedScene:
    facts, slot_of = _scene_facts(scene, domain), BeliefState(domain.names).slot
    visible = [plain(thing.name) for thing in scene.objects if thing.seen]
    slots: dict[Slot, set[Fact]] = defaultdict(set, {(name, NEIGHBOURS): set() for name in visible})
    for fact in (fact for fact in facts if not (fact.negated and fact.is_relation)):
        slots[slot_of(fact)].add(fact)
        if fact.predicate in BESIDE:
            slots[fact.object, NEIGHBOURS].add(fact)
    return ParsedScene(
        facts,
        {slot: frozenset(found) for slot, found in slots.items()},
        frozenset(plain(thing.name) for thing in scene.objects),
        frozenset(visible),
    )


def _scene_facts(scene: SceneGraph, domain: Domain) -> dict[Fact, bool]:
    facts: dict[Fact, bool] = {}
    for thing in scene.objects:
        name = plain(thing.name)
        for state in (*thing.states, *([SLICED] * name.endswith(" slice"))):
            facts |= dict.fromkeys(_state_facts(name, plain(state), domain), thing.seen)
    for relation in scene.relations:
        fact = Fact(plain(relation.subject), relation.predicate.value, plain(relation.object))
        if fact.subject != plain(scene.held):
            facts[domain.canonical(fact)] = relation.seen
        is_poured = fact.predicate == INSIDE and domain.names.is_a(fact.subject, "liquid")
        if is_poured and not domain.names.is_a(fact.object, "fixed"):
            facts[Fact(fact.object, FILLED, fact.subject)] = relation.seen
        if converse := _CONVERSE.get(fact.predicate):
            facts[Fact(fact.object, converse, fact.subject)] = relation.seen
    return facts


def _state_facts(name: str, words: str, domain: Domain) -> Iterator[Fact]:
    """A state and those it implies. A caption's state may be a place, such as "at the dock"."""
    if place := _PLACE.fullmatch(words):
        yield Fact(name, AT, bare(place["place"]), negated=not place["at"])
        return
    fact = domain.library.state(name, words)
    yield domain.canonical(fact)
    if implied := domain.library.implies.get(fact.predicate):
        yield domain.canonical(Fact(name, implied))


def heard(sounds: Iterable[str], fact: Fact, domain: Domain) -> bool:
    """Whether a sound confirms a fact, as running water confirms that a faucet is on."""
    names = domain.names
    kinds = (domain.library.kinds[title] for title in names.kinds(fact.subject))
    signs = [sign for kind in kinds for sign in kind.sounds.get(fact.predicate, ())]
    for sound in map(plain, sounds):
        if any(sign in sound for sign in signs):
            return True
        if (found := _SOUND.fullmatch(sound)) and names.meanings(found[1]) == [fact.subject]:
            words = found[2] or found[3].replace("close", "closed")
            if domain.library.state(fact.subject, words) == fact:
                return True
    return False


@lru_cache(4096)
def _apart(name: str, support: str) -> tuple[Fact, ...]:
    return ~Fact(name, AT, support), *(Fact(name, side, support) for side in _APART)


def _forget_vacated_places(
    world: BeliefState, parsed: ParsedScene, time: float, is_measured: bool
) -> None:
    """Clears the place of each object that has left it, where the scene gives no new place."""
    for name in [name for name, aspect in world.beliefs if aspect == PLACE]:
        belief = world.beliefs[name, PLACE]
        for place in (fact for fact in belief.facts if fact.predicate in PLACES):
            # A caption may omit objects, but a measured scene graph lists them all.
            if is_measured and belief.seen and name not in parsed.present:
                world.beliefs.pop((name, PLACE), None)
            elif not parsed.facts.keys().isdisjoint(_apart(name, place.object)):
                world.beliefs[name, PLACE] = Belief(frozenset(), name in parsed.visible, time)


def _forget_emptiness(world: BeliefState, parsed: ParsedScene) -> None:
    """Drops the belief that a container is empty when a new object appears inside it."""
    for fact in [fact for fact in parsed.facts if fact.predicate == INSIDE]:
        if world.truth(empty := Fact(fact.object, EMPTY)) and not world.has(fact):
            del world.beliefs[world.slot(empty)]
