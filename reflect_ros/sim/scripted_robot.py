"""The robot that makes the first attempt: it runs its plan open-loop, with faults injected."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from threading import Event

import numpy as np

from reflect_ros.model.diagnosis import Cause, SkillCall
from reflect_ros.model.geometry import Transform
from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.skills import Extent, Skills, free_spot, loose_things, swept
from reflect_ros.sim import truth
from reflect_ros.sim.cell import EMERGENCY_STOP, NORMAL, PROTECTIVE_STOP, Cell
from reflect_ros.sim.cell_settings import cell_settings
from reflect_ros.sim.physics import KNOB_TURN, PROPS, TABLE, Setup
from reflect_ros.sim.scenario import Scenario, read_step

PAUSE = 0.8
"""The robot rests this long before a task and at the end of each step."""
FAULT_WINDOW = (-0.5, 1.5)
"""Seconds around an instant, such as a slip, within which a diagnosis's time counts as right."""
STEP_MARGIN = 0.05
SPRING_FORCE = 4.0
MOST_THINGS = 5
MOST_DRAWS = 20
CELL = cell_settings()

Span = tuple[float, float]


@dataclass(frozen=True)
class SimTrial:
    """A scenario in one particular kitchen."""

    scenario: Scenario
    setup: Setup
    seed: tuple[int, ...]


def draw_trial(scenario: Scenario, seed: int) -> SimTrial:
    """Draws kitchens until a dry run, without sensors, fails or succeeds as the scenario says.

    A dropped apple can land in the very bowl that it was meant for, and that is no failure.
    """
    for draw in count():
        numbers = (seed, zlib.crc32(scenario.name.encode()), draw)
        trial = SimTrial(scenario, _with_distractors(scenario.setup, numbers), numbers)
        cell = Cell(trial.setup, numbers)
        ScriptedRobot(cell, trial, lambda mark: None).run()
        if truth.goal_holds(cell.world, scenario.task.success) == (scenario.cause is None):
            break
        if draw == MOST_DRAWS:
            raise RuntimeError(f"{scenario.name} never ends as it says, with seed {seed}")
    return trial


def _with_distractors(setup: Setup, seed: tuple[int, ...]) -> Setup:
    """One or two objects that have nothing to do with the task."""
    rng = np.random.default_rng((*seed, 1))
    spare = rng.permutation([name for name in PROPS if name not in setup.things]).tolist()
    number = min(rng.integers(1, 3), MOST_THINGS - len(setup.things))
    return replace(setup, things={**setup.things, **dict.fromkeys(spare[:number], TABLE)})


class OpenLoopArm:
    """A move ends on contact without an error, and every grasp is reported as good."""

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._closed = False

    def pose(self) -> Transform:
        return self._cell.pose()

    def move(self, target: Transform, cancel: Event) -> None:
        try:
            self._cell.move(target, cancel)
        except MotionError as error:
            if error.fault != Fault.FORCE_LIMIT:
                raise

    def grip(self, cancel: Event) -> bool:
        self._cell.grip(cancel)
        self._closed = True
        return True

    def release(self, cancel: Event) -> None:
        self._cell.release(cancel)
        self._closed = False

    def holding(self) -> bool:
        return self._closed


class ScriptedRobot:
    """Acts on ground truth. All that it passes on are the marks of its task and steps."""

    def __init__(self, cell: Cell, trial: SimTrial, mark: Callable[[TaskEvent], None]) -> None:
        self._cell, self._scenario, self._mark = cell, trial.scenario, mark
        self._rng = np.random.default_rng((*trial.seed, 2))
        self._skills = Skills(OpenLoopArm(cell), CELL)
        self._injected_at: float | None = None

    def run(self) -> list[Span]:
        """Returns the times, from the task's start, that count as right for the failure."""
        cell, scenario = self._cell, self._scenario
        cell.wait(PAUSE)
        start = cell.now
        self._mark(TaskEvent(start, Mark.TASK_START, scenario.task))
        cell.wait(PAUSE)
        spans = []
        for number, step in enumerate(scenario.task.plan, 1):
            began = cell.now
            self._mark(TaskEvent(began, Mark.STEP_START, step=step))
            self._perform(number, read_step(step))
            cell.wait(PAUSE)
            self._mark(TaskEvent(cell.now, Mark.STEP_END))
            if number in scenario.steps:
                spans.append((began - STEP_MARGIN, cell.now + STEP_MARGIN))
            if cell.safety_mode != NORMAL:
                break
        self._mark(TaskEvent(cell.now, Mark.TASK_END))
        cell.wait(PAUSE)
        cell.safety_mode = NORMAL  # Stands in for the operator, who is asked to clear it.
        if self._injected_at is not None:
            spans = [(self._injected_at + FAULT_WINDOW[0], self._injected_at + FAULT_WINDOW[1])]
        return [(low - start, high - start) for low, high in spans]

    def _perform(self, number: int, call: SkillCall) -> None:
        scenario, scene = self._scenario, truth.scene(self._cell.world)
        faulty = scenario.steps[0] if scenario.steps else 0
        if number >= faulty:
            call = replace(call, args=tuple(scenario.mistaken.get(arg, arg) for arg in call.args))
        cause = scenario.cause if number == faulty else None
        if cause == Cause.MISPLACED:
            call, scene = _aim_beside(call, scene)
        elif cause == Cause.NO_EFFECT and call.skill == "pick_up":
            scene = _aim_above(call.args[0], scene)
        # A step that makes no sense, such as putting down what was never picked up, is skipped.
        with suppress(MotionError):
            self._skills.run(
                call, scene, feedback=lambda phase: self._inject_in_phase(cause, call, phase)
            )
        if cause == Cause.OTHER:
            self._inject(PAUSE + self._rng.uniform(1, 2), lambda: self._spring_back(call.args[0]))

    def _inject_in_phase(self, cause: Cause | None, call: SkillCall, phase: str) -> None:
        cell = self._cell
        lifting = call.skill == "pick_up"
        if cause == Cause.DROPPED and phase == ("withdrawing" if lifting else "travelling"):
            self._inject(self._rng.uniform(*((0.4, 1.0) if lifting else (0.15, 0.35))), cell.slip)
        elif cause == Cause.SAFETY_STOP and phase == "travelling":
            mode = EMERGENCY_STOP if self._scenario.emergency else PROTECTIVE_STOP
            self._inject(self._rng.uniform(0.25, 0.55), lambda: cell.halt(mode))
        elif cause == Cause.NO_EFFECT and phase == "working":
            cell.world.detach()

    def _inject(self, delay: float, action: Callable[[], None]) -> None:
        self._injected_at = self._cell.now + delay
        self._cell.after(delay, action)

    def _spring_back(self, name: str) -> None:
        world = self._cell.world
        if name == "drawer":
            pushes = world.data.joint(name).qfrc_applied
            pushes.fill(SPRING_FORCE)
            self._cell.after(1.0, lambda: pushes.fill(0))
        else:
            world.knobs[name] = KNOB_TURN - world.knobs[name]


def _aim_beside(call: SkillCall, scene: SceneGraph) -> tuple[SkillCall, SceneGraph]:
    """The robot believes its target to be on the nearest free part of the table."""
    name, target = call.args
    sizes = {thing.name: np.array(thing.size) for thing in scene.objects}
    goal = CELL.fixtures.get(target) or scene.find(target)
    assert goal is not None
    table = Extent.of(CELL.surfaces[TABLE])
    x = np.clip(goal.center[0], -0.35, 0.35)
    nearby = Extent(np.array([x - 0.25, table.low[1], 0]), np.array([x + 0.25, table.high[1], 0]))
    obstacles = [*loose_things(scene, CELL, but=[name]), *map(swept, CELL.fixtures.values())]
    spot, _ = free_spot(nearby, sizes[name], obstacles)
    virtual_target = SceneObject("virtual target", center=(*spot, 0), size=(0, 0, 0))
    return SkillCall("put_on", (name, virtual_target.name)), replace(
        scene, objects=(*scene.objects, virtual_target)
    )


def _aim_above(name: str, scene: SceneGraph) -> SceneGraph:
    thing = scene.find(name)
    assert thing is not None
    return replace(
        scene, objects=(replace(thing, center=tuple(np.add(thing.center, (0, 0, 0.06)))),)
    )
