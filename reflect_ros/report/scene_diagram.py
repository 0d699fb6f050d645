"""A scene graph as piles: each object stands above the one that it is in or on."""

from collections.abc import Collection
from dataclasses import dataclass, field

from reflect_ros.messages.display.style import TELLING, notes
from reflect_ros.model.approval import SUPPORTS
from reflect_ros.model.scene import Relation, SceneGraph

GRIPPER = "gripper"


@dataclass(eq=False)
class Node:
    name: str
    notes: tuple[str, ...] = ()
    seen: bool = True
    edge: str = ""
    """How it relates to the node beneath."""
    is_new: bool = False
    """The edge was not in the keyframe before."""
    load: list["Node"] = field(default_factory=list)

    def bears(self, other: "Node") -> bool:
        return other is self or any(node.bears(other) for node in self.load)


@dataclass(frozen=True)
class Piles:
    piles: list[Node]
    others: list[Relation]
    """The relations that the piles do not show."""


def graph(scene: SceneGraph, previous: SceneGraph | None) -> Piles:
    nodes = {
        thing.name: Node(thing.name, notes(thing, scene), thing.seen) for thing in scene.objects
    }
    known = (previous or scene).facts()
    piles = list(nodes.values())
    if scene.held:
        held = nodes.setdefault(scene.held, Node(scene.held))
        held.edge, held.is_new = "held by", scene.held not in known
        held.notes = held.notes[:-1]
        piles.append(Node(GRIPPER, load=[held]))
    others = []
    for relation in scene.relations:
        upper, lower = nodes.get(relation.subject), nodes.get(relation.object)
        is_support = relation.predicate in SUPPORTS
        if is_support and upper and lower and not upper.edge and not upper.bears(lower):
            upper.edge, upper.is_new = relation.predicate, str(relation) not in known
            lower.load.append(upper)
        else:
            others.append(relation)
    return Piles([node for node in piles if not node.edge], others)


def facts_about(scene: SceneGraph, names: Collection[str]) -> list[str]:
    """In plain words, those that decide tasks. With no names, of every object."""
    names = names or [thing.name for thing in scene.objects]
    facts = [f"{scene.held} is in the gripper"] if scene.held in names else []
    facts += [
        str(relation)
        for relation in sorted(scene.relations, key=lambda relation: relation.object not in names)
        if relation.predicate in TELLING and relation.subject in names
    ]
    things = (thing for thing in scene.objects if thing.name in names)
    states = [f"{thing.name} is {state}" for thing in things for state in thing.states]
    return [*facts[:1], *states, *facts[1:]]
