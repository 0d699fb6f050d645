"""A scenario: a task, what is wrong with it this time, and what a right diagnosis would say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from reflect_ros.model.diagnosis import Cause, FailureKind, SkillCall
from reflect_ros.model.task import Task
from reflect_ros.sim.physics import TABLE, Setup

PLANNING_CAUSES = (Cause.MISSING_STEP, Cause.WRONG_ORDER, Cause.WRONG_STEP, Cause.AMBIGUOUS_STEP)
STEP_FORMS = {
    "pick_up": "pick up (.+)",
    "put_in": "put (.+) in (.+)",
    "put_on": "put (.+) on (.+)",
    "open": "open (.+)",
    "close": "close (.+)",
    "toggle_on": "toggle on (.+)",
    "toggle_off": "toggle off (.+)",
}
_SWITCH = r"(toggl|turn|switch)\w* (\w+ ){0,3}"
SKILL_WORDS = {
    "pick_up": r"(pick|grasp)\w*",
    "put_in": r"(put|plac)\w*",
    "put_on": r"(put|plac)\w*",
    "open": r"open\w*",
    "close": r"(clos|shut)\w*",
    "toggle_on": _SWITCH + "on",
    "toggle_off": _SWITCH + "off",
}
"""The ways in which an explanation may name each action."""


def operator_will_do(request: str) -> bool:
    """The one thing that the simulated operator does when asked is to clear a safety stop."""
    return "clear the safety stop" in request


def read_step(step: str) -> SkillCall:
    matches = ((skill, re.fullmatch(form, step)) for skill, form in STEP_FORMS.items())
    return next(SkillCall(skill, match.groups(), step) for skill, match in matches if match)


@dataclass(frozen=True)
class Scenario:
    """Its methods each give the same task with one thing wrong. Steps count from 1."""

    name: str
    task: Task
    setup: Setup
    cause: Cause | None = None
    steps: tuple[int, ...] = ()
    """Those in which the failure may be placed. A fault is injected in the first."""
    culprits: tuple[str, ...] = ()
    """Patterns, all of which a right explanation matches."""
    mistaken: Mapping[str, str] = field(default_factory=dict)
    """From that step on, the robot acts on the value where the plan names the key."""
    emergency: bool = False

    @property
    def kind(self) -> FailureKind:
        return FailureKind.PLANNING if self.cause in PLANNING_CAUSES else FailureKind.EXECUTION

    def drop(self, step: int) -> "Scenario":
        return self._failing(Cause.DROPPED, step, self._object(step))

    def misplace(self, step: int) -> "Scenario":
        return self._failing(Cause.MISPLACED, step, self._object(step))

    def fumble(self, step: int) -> "Scenario":
        """The fingers close just above an object, or slide off a knob or handle."""
        return self._failing(Cause.NO_EFFECT, step, self._object(step))

    def spring_back(self, step: int) -> "Scenario":
        """A switch or drawer is operated, and goes back by itself during the next step."""
        return self._failing(Cause.OTHER, step, self._object(step))

    def collide(self, step: int, emergency: bool = False) -> "Scenario":
        failing = self._failing(Cause.SAFETY_STOP, step, "(stop|collision|collided)")
        return replace(failing, emergency=emergency)

    def confuse(self, step: int, intended: str, actual: str) -> "Scenario":
        failing = self._failing(Cause.WRONG_OBJECT, step, intended, actual)
        return replace(failing, mistaken={intended: actual})._with(actual)

    def block(self, step: int, place: str) -> "Scenario":
        """The carton lies across an object, or before the drawer."""
        return self._failing(Cause.BLOCKED, step, "carton")._with("carton", place)

    def occupy(self, step: int, occupant: str) -> "Scenario":
        place = self._call(step).args[1]
        return self._failing(Cause.OCCUPIED, step, occupant)._with(occupant, place)

    def omit(self, *gone: int, fails: int | None = None) -> "Scenario":
        """`fails` is the step of the new plan that cannot work, if there is one.

        If there is none, the failure may be placed at the step after the gap or at the last.
        """
        plan = [step for number, step in enumerate(self.task.plan, 1) if number not in gone]
        steps = (fails,) if fails else (min(gone[0], len(plan)), len(plan))
        return self._replanned(Cause.MISSING_STEP, plan, steps, self._any_action(gone))

    def move(self, step: int, to: int, fails: int | None = None) -> "Scenario":
        """One step comes at the wrong point.

        If every step still works, the failure may be placed at any step that changed its place.
        """
        plan = list(self.task.plan)
        plan.insert(to - 1, plan.pop(step - 1))
        shifted = tuple(range(min(step, to), max(step, to) + 1))
        steps = (fails,) if fails else shifted
        return self._replanned(Cause.WRONG_ORDER, plan, steps, self._any_action(shifted))

    def substitute(self, intended: str, actual: str, *steps: int) -> "Scenario":
        """The plan itself names the wrong object in these steps."""
        plan = self._reworded(intended, actual, steps)
        return self._replanned(Cause.WRONG_STEP, plan, steps[:1], intended, actual)._with(actual)

    def undo(self, *extra: str) -> "Scenario":
        """The plan reaches the goal, then goes on and undoes it."""
        plan = [*self.task.plan, *extra]
        culprit = _action(read_step(extra[0]))
        return self._replanned(Cause.WRONG_STEP, plan, (len(self.task.plan) + 1,), culprit)

    def vague(self, intended: str, word: str, actual: str, *steps: int) -> "Scenario":
        """These steps use a word that fits two objects, and the robot takes the other."""
        plan = self._reworded(intended, word, steps)
        failing = self._replanned(Cause.AMBIGUOUS_STEP, plan, steps[:1], word)
        return replace(failing, mistaken={word: actual})._with(actual)

    def _call(self, step: int) -> SkillCall:
        return read_step(self.task.plan[step - 1])

    def _object(self, step: int) -> str:
        return self._call(step).args[0]

    def _any_action(self, steps: tuple[int, ...]) -> str:
        return "|".join(_action(self._call(step)) for step in steps)

    def _reworded(self, old: str, new: str, steps: tuple[int, ...]) -> list[str]:
        numbered = enumerate(self.task.plan, 1)
        return [step.replace(old, new) if number in steps else step for number, step in numbered]

    def _failing(self, cause: Cause, step: int, *culprits: str) -> "Scenario":
        return replace(self, cause=cause, steps=(step,), culprits=culprits)

    def _replanned(
        self, cause: Cause, plan: list[str], steps: tuple[int, ...], *culprits: str
    ) -> "Scenario":
        task = replace(self.task, plan=tuple(plan))
        return replace(self, task=task, cause=cause, steps=steps, culprits=culprits)

    def _with(self, thing: str, place: str = TABLE) -> "Scenario":
        if thing in self.setup.things or thing.endswith("burner"):
            return self
        return replace(self, setup=replace(self.setup, things={**self.setup.things, thing: place}))


def _action(call: SkillCall) -> str:
    """A pattern for an action and its object, in either order, within one sentence."""
    verb, noun = SKILL_WORDS[call.skill], call.args[0]
    if call.skill.startswith("toggle"):  # "toggle on faucet", or "faucet was never turned on"
        return rf"(?=.*{noun}).*\b{verb}\b"
    return rf"\b{verb}\b[^.]*{noun}|{noun}[^.]*\b{verb}\b"
