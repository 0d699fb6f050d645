"""Scene graphs and sounds as facts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from reflect_ros.model.robot import Grip
from reflect_ros.model.scene import CAPTION_FRAME, UNKNOWN_OBJECT, Predicate, SceneGraph
from reflect_ros.reasoning.domain.beliefs import GRIPPER, NEIGHBOURS, PLACE, Belief, Slot, World
from reflect_ros.reasoning.domain.facts import (
    AT,
    BESIDE,
    EMPTY,
    FILLED,
    HAND_EMPTY,
    HELD,
    INSIDE,
    PLACES,
    SLICED,
    Fact,
)
from reflect_ros.reasoning.domain.names import bare, is_unnamed, plain
from reflect_ros.reasoning.domain.operators import Domain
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
class View:
    """What one scene says."""

    facts: dict[Fact, bool]
    """Its states and relations, each with whether it is seen now."""
    slots: dict[Slot, frozenset[Fact]]
    """The same, by the belief that each replaces."""
    present: frozenset[str]
    visible: frozenset[str]


class Observer:
    """Reads an episode's scenes. Those that say the same, as most do, are read once."""

    def __init__(self, domain: Domain, visibility: Visibility) -> None:
        self._domain, self._visibility = domain, visibility
        self._views: dict[object, View] = {}

    def view(self, scene: SceneGraph) -> View:
        content = (*map(_OBJECT, scene.objects), *map(_RELATION, scene.relations), scene.held)
        if (view := self._views.get(content)) is None:
            view = self._views[content] = _view(scene, self._domain)
        return view

    def observe(
        self,
        world: World,
        scene: SceneGraph,
        time: float,
        stale: Collection[Fact] = (),
        reaching_for: str = "",
    ) -> None:
        """Takes in a scene. What is only remembered from before (`stale`) only fills gaps."""
        view = self.view(scene)
        is_measured = scene.frame != CAPTION_FRAME
        was_carrying = world.shows(Fact(world.held, HELD))
        if is_measured and scene.grip is Grip.UNKNOWN:
            world.unsee([GRIPPER])
        _notice_departures(world, view, time, is_measured)
        _notice_arrivals(world, view)
        for slot, found in view.slots.items():
            is_news = slot[1] == NEIGHBOURS or any(view.facts[f] or f not in stale for f in found)
            if not is_news and slot in world.beliefs:
                continue
            if slot[1] in (PLACE, NEIGHBOURS):
                world.believe(slot, Belief(found, True, time))
            else:
                world.assume(max(found), True, time)
        if scene.grip is not Grip.UNKNOWN:
            grip, is_seen = self._grip(scene, world.held or reaching_for, time)
            # A nameless thing that is out of sight may be only the load that was set down.
            is_hidden = is_unnamed(grip.subject) and grip.subject in view.present - view.visible
            is_ghost = is_hidden and (was_carrying or world.held == grip.subject)
            world.assume(grip, is_seen and not is_ghost, time)

    def _grip(self, scene: SceneGraph, expected: str, time: float) -> tuple[Fact, bool]:
        """What the gripper holds, and whether that is seen and not only presumed."""
        held, names = plain(scene.held) or UNKNOWN_OBJECT, self._domain.names
        if scene.grip is Grip.EMPTY or (held != expected and names.is_a(held, "fixed")):
            return HAND_EMPTY, True  # A handle or a knob is no load.
        if expected in ("", held):
            return Fact(held, HELD), True
        # The fingers hide what they hold: it is another object only if this one is seen elsewhere.
        if is_unnamed(held):
            is_other = expected in self.view(scene).visible
            return Fact(held if is_other else expected, HELD), expected in names.seen
        is_other = self._visibility.tells_apart(expected, held, time)
        return Fact(held if is_other else expected, HELD), is_other


def _view(scene: SceneGraph, domain: Domain) -> View:
    facts, slot_of = _stated(scene, domain), World(domain.names).slot
    visible = [plain(thing.name) for thing in scene.objects if thing.seen]
    slots: dict[Slot, set[Fact]] = defaultdict(set, {(name, NEIGHBOURS): set() for name in visible})
    for fact in (fact for fact in facts if not (fact.negated and fact.is_relation)):
        slots[slot_of(fact)].add(fact)
        if fact.predicate in BESIDE:
            slots[fact.object, NEIGHBOURS].add(fact)
    return View(
        facts,
        {slot: frozenset(found) for slot, found in slots.items()},
        frozenset(plain(thing.name) for thing in scene.objects),
        frozenset(visible),
    )


def _stated(scene: SceneGraph, domain: Domain) -> dict[Fact, bool]:
    facts: dict[Fact, bool] = {}
    for thing in scene.objects:
        name = plain(thing.name)
        for state in (*thing.states, *([SLICED] * name.endswith(" slice"))):
            facts |= dict.fromkeys(_said(name, plain(state), domain), thing.seen)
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


def _said(name: str, words: str, domain: Domain) -> Iterator[Fact]:
    """A state with what it implies. Captions also say "at the dock" and "not in the bin"."""
    if place := _PLACE.fullmatch(words):
        yield Fact(name, AT, bare(place["place"]), negated=not place["at"])
        return
    fact = domain.library.state(name, words)
    yield domain.canonical(fact)
    if implied := domain.library.implies.get(fact.predicate):
        yield domain.canonical(Fact(name, implied))


def heard(sounds: Iterable[str], fact: Fact, domain: Domain) -> bool:
    """Whether a sound says that a fact came true, as running water does of a faucet."""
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


def _notice_departures(world: World, view: View, time: float, is_measured: bool) -> None:
    """Objects that have left their place, though the scene does not say for where."""
    for name in [name for name, aspect in world.beliefs if aspect == PLACE]:
        belief = world.beliefs[name, PLACE]
        for place in (fact for fact in belief.facts if fact.predicate in PLACES):
            # A caption leaves things out; a live graph does not.
            if is_measured and belief.seen and name not in view.present:
                world.beliefs.pop((name, PLACE), None)
            elif not view.facts.keys().isdisjoint(_apart(name, place.object)):
                world.beliefs[name, PLACE] = Belief(frozenset(), name in view.visible, time)


def _notice_arrivals(world: World, view: View) -> None:
    """What was empty may not be, now that something is in it."""
    for fact in [fact for fact in view.facts if fact.predicate == INSIDE]:
        if world.truth(empty := Fact(fact.object, EMPTY)) and not world.has(fact):
            del world.beliefs[world.slot(empty)]
