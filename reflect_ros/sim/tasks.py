"""Ten kitchen tasks, each with five execution failures, five planning ones and three successes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from reflect_ros.model.errors import InputError
from reflect_ros.model.task import Task
from reflect_ros.sim.physics import BEFORE_DRAWER, TABLE, Setup
from reflect_ros.sim.scenario import Scenario

LEFT, RIGHT = "left burner", "right burner"
SUCCESSES_A_TASK = 3
DEMO = "store-apple/dropped"


def _task(name: str, goal: str, plan: str, things: dict[str, str], *active: str) -> Scenario:
    task = Task(name, goal, plan=tuple(plan.split("; ")))
    return Scenario(name.replace(" ", "-"), task, Setup(things, active))


def _on_table(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, TABLE)


# fmt: off
def _catalogue() -> Iterator[tuple[Scenario, ...]]:
    """Each task as it should run, then its ten failures."""
    t = _task(
        "boil water",
        "pot is filled with water and pot is on top of left burner and left burner is on",
        "pick up pot; put pot in sink; toggle on faucet; toggle off faucet; pick up pot; "
        "put pot on left burner; toggle on left burner",
        _on_table("pot"),
    )
    yield (
        t, t.drop(2), t.fumble(3), t.occupy(6, "can"), t.block(1, "pot"), t.confuse(7, LEFT, RIGHT),
        t.omit(3, 4), t.omit(7), t.substitute(LEFT, RIGHT, 7), t.vague(LEFT, "burner", RIGHT, 7),
        t.move(5, to=7, fails=5),
    )
    t = _task(
        "fill mug",
        "mug is filled with water and mug is on top of table and faucet is off",
        "pick up mug; put mug in sink; toggle on faucet; toggle off faucet; pick up mug; "
        "put mug on table",
        _on_table("mug"),
    )
    yield (
        t, t.confuse(1, "mug", "bowl"), t.misplace(2), t.fumble(4), t.collide(2), t.block(1, "mug"),
        t.omit(4), t.omit(5, 6), t.move(4, to=3), t.substitute("mug", "pot", 1, 2, 5, 6),
        t.move(2, to=4, fails=2),
    )
    t = _task(
        "store apple",
        "apple is inside drawer and drawer is closed",
        "open drawer; pick up apple; put apple in drawer; close drawer",
        _on_table("apple"),
    )
    yield (
        t, t.drop(2), t.block(1, BEFORE_DRAWER), t.confuse(2, "apple", "orange"), t.fumble(4),
        t.misplace(3),
        t.omit(1, fails=2), t.omit(4), t.move(4, to=2, fails=4), t.undo("open drawer"),
        t.vague("apple", "fruit", "lemon", 2, 3),
    )
    t = _task(
        "gather fruit",
        "apple is inside bowl and lemon is inside bowl",
        "pick up apple; put apple in bowl; pick up lemon; put lemon in bowl",
        _on_table("bowl", "apple", "lemon"),
    )
    yield (
        t, t.drop(4), t.misplace(2), t.confuse(3, "lemon", "orange"), t.fumble(1), t.collide(4),
        t.omit(3, 4), t.omit(3, fails=3), t.move(2, to=1, fails=1),
        t.substitute("lemon", "orange", 3, 4), t.substitute("bowl", "pot", 4),
    )
    t = _task(
        "serve orange",
        "orange is on top of plate and mug is inside sink",
        "pick up orange; put orange on plate; pick up mug; put mug in sink",
        _on_table("plate", "orange", "mug"),
    )
    yield (
        t, t.occupy(2, "can"), t.drop(1), t.block(3, "mug"), t.misplace(2),
        t.collide(3, emergency=True),
        t.omit(1, fails=1), t.omit(4), t.move(4, to=3, fails=3),
        t.vague("orange", "fruit", "apple", 1, 2), t.substitute("orange", "banana", 1, 2),
    )
    t = _task(
        "stew apple",
        "apple is inside pot and pot is on top of right burner and right burner is on",
        "pick up apple; put apple in pot; pick up pot; put pot on right burner; "
        "toggle on right burner",
        _on_table("pot", "apple"),
    )
    yield (
        t, t.drop(2), t.occupy(4, "mug"), t.fumble(5), t.confuse(2, "pot", "bowl"), t.misplace(4),
        t.omit(1, 2), t.omit(3, 4), t.move(5, to=4, fails=4), t.vague(RIGHT, "burner", LEFT, 4, 5),
        t.undo("toggle off right burner"),
    )
    t = _task(
        "unpack lemon",
        "lemon is on top of plate and drawer is closed",
        "pick up lemon; put lemon on plate; close drawer",
        {"plate": TABLE, "lemon": "drawer"}, "drawer",
    )
    yield (
        t, t.drop(2), t.occupy(2, "mug"), t.fumble(3), t.fumble(1), t.collide(2),
        t.omit(3), t.omit(1, 2), t.move(3, to=1, fails=2), t.move(3, to=2, fails=2),
        t.substitute("lemon", "apple", 1, 2),
    )
    t = _task(
        "clear stove",
        "left burner is off and pot is inside sink",
        "toggle off left burner; pick up pot; put pot in sink",
        {"pot": LEFT}, LEFT,
    )
    yield (
        t, t.fumble(1), t.block(2, "pot"), t.misplace(3), t.drop(2), t.spring_back(1),
        t.omit(1), t.omit(3), t.substitute(LEFT, RIGHT, 1), t.vague(LEFT, "burner", RIGHT, 1),
        t.move(3, to=2, fails=2),
    )
    t = _task(
        "put away",
        "can is inside drawer and drawer is closed and sponge is inside sink",
        "open drawer; pick up can; put can in drawer; close drawer; pick up sponge; "
        "put sponge in sink",
        _on_table("can", "sponge"),
    )
    yield (
        t, t.block(1, BEFORE_DRAWER), t.confuse(2, "can", "mug"), t.drop(6), t.spring_back(4),
        t.collide(3),
        t.omit(4), t.omit(5, 6), t.move(1, to=2, fails=2), t.substitute("sponge", "banana", 5, 6),
        t.undo("pick up sponge", "put sponge on table"),
    )
    t = _task(
        "change burner",
        "left burner is off and pot is on top of right burner and right burner is on",
        "toggle off left burner; pick up pot; put pot on right burner; toggle on right burner",
        {"pot": LEFT}, LEFT, "pot",
    )
    yield (
        t, t.occupy(3, "can"), t.occupy(3, "mug"), t.confuse(4, RIGHT, LEFT), t.block(2, "pot"),
        t.collide(3, emergency=True),
        t.omit(4), t.move(1, to=2, fails=2), t.vague(RIGHT, "burner", LEFT, 4),
        t.vague(RIGHT, "burner", LEFT, 3), t.substitute(RIGHT, LEFT, 3),
    )
# fmt: on


def _named() -> Iterator[Scenario]:
    """As task/cause, with a number from the second of a cause on."""
    for success, *failures in _catalogue():
        counts: Counter[str] = Counter()
        for scenario in (*failures, *[success] * SUCCESSES_A_TASK):
            label = scenario.cause or "success"
            counts[label] += 1
            suffix = f"-{counts[label]}" * (counts[label] > 1)
            yield replace(scenario, name=f"{scenario.name}/{label}{suffix}")


SCENARIOS = {scenario.name: scenario for scenario in _named()}


def find_scenario(name: str) -> Scenario:
    if name not in SCENARIOS:
        raise InputError(f"There is no scenario {name!r}; `reflect demo --list` names them all.")
    return SCENARIOS[name]
