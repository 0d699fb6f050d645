"""The task's current status, gathered from the graph's topics."""

import textwrap
from collections import deque
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from reflect_ros.messages.display import style
from reflect_ros.messages.display.style import Color, Palette
from reflect_ros.model.diagnosis import (
    Correction,
    CorrectionState,
    Diagnosis,
    SkillCall,
    StepCheck,
)
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sound import Sound, SoundReport
from reflect_ros.model.summary import clock
from reflect_ros.model.task import Mark, TaskEvent

Update = SceneGraph | SoundReport | TaskEvent | StepCheck | Diagnosis | Correction

# Seconds for which a sound that has ended is still shown.
SOUND_LINGERS = 5.0
RECENT_SOUNDS = 3
NO_BREAK = "\N{NO-BREAK SPACE}"
OFFER_WORDING = {
    CorrectionState.PROPOSED: "Correction, waiting for approval",
    CorrectionState.RUNNING: "Correction, running",
    CorrectionState.WAITING: "Correction, waiting for a person",
}


class Line(NamedTuple):
    text: str
    color: Color = style.PLAIN


def wrapped(lines: Iterable[Line], columns: int) -> list[Line]:
    return [
        Line(row.replace(NO_BREAK, " "), color)
        for text, color in lines
        for row in textwrap.wrap(text, columns)
    ]


class Situation:
    def __init__(self) -> None:
        self.scene: SceneGraph | None = None
        self.warning = ""
        self.palette = Palette()
        self._sounds: deque[Sound] = deque(maxlen=RECENT_SOUNDS)
        self._hearing = SoundReport(0.0)
        self._correction: Correction | None = None
        self._check: StepCheck | None = None
        self._diagnosis: Diagnosis | None = None
        self._progress = "No task is under way"
        self._steps = 0
        self._task_start = -inf

    def add(self, update: Update) -> None:
        match update:
            case SceneGraph():
                self.scene = update
            case SoundReport():
                self._hearing = update
                self._sounds.extend(update.sounds)
            case TaskEvent():
                self._mark(update)
            case Correction():
                self._correction = update
            # The LLM may still be explaining the last task when the next one starts.
            case StepCheck() if update.stamp > self._task_start:
                self._check = update
            case Diagnosis() if update.stamp > self._task_start:
                self._diagnosis = update

    def add_early(self, verdict: Diagnosis) -> None:
        """Takes the verdict that precedes a diagnosis, though it may be delivered after it."""
        if self._diagnosis is None or verdict.stamp > self._diagnosis.stamp:
            self.add(verdict)

    @property
    def culprits(self) -> tuple[str, ...]:
        failure = self._diagnosis.failure if self._diagnosis else None
        return failure.culprits if failure else ()

    @property
    def proposal(self) -> tuple[SkillCall, ...]:
        """The steps that an approval would start."""
        offer = self._correction
        return offer.steps if offer and offer.state is CorrectionState.PROPOSED else ()

    def color(self, name: str) -> Color:
        return style.CULPRIT if name in self.culprits else self.palette[name]

    def lines(self) -> list[Line]:
        warning = [Line(self.warning, style.PROPOSAL)] if self.warning else []
        return [*(self._outcome() or self._under_way()), *self._offer(), *self._senses(), *warning]

    def _mark(self, event: TaskEvent) -> None:
        if event.mark is Mark.TASK_START:
            self._steps, self._progress = 0, f"Task: {event.task.name or event.task.success}"
            self._task_start = event.stamp
        if event.mark in (Mark.TASK_START, Mark.TASK_RESUME):
            self._check = self._diagnosis = None
        elif event.mark is Mark.STEP_START:
            self._steps += 1
            self._progress = f"Step {self._steps}: {event.step}"
        elif event.mark is Mark.TASK_END:
            self._progress = "The task has ended; judging it"

    def _under_way(self) -> list[Line]:
        lines = [Line(self._progress)]
        if check := self._check:
            text = f"Step {check.step} check: {check.verdict}. {check.reason}"
            lines.append(Line(text.strip(), style.VERDICT_COLORS[check.verdict]))
        return lines

    def _outcome(self) -> list[Line]:
        if (diagnosis := self._diagnosis) is None:
            return []
        headline = diagnosis.verdict.upper()
        if failure := diagnosis.failure:
            cause = style.CAUSE_WORDING[failure.cause].lower()
            headline += f": {cause}, step {failure.step}, at {clock(failure.time)}"
        explanation = [Line(diagnosis.explanation)] if diagnosis.explanation else []
        return [Line(headline, style.VERDICT_COLORS[diagnosis.verdict]), *explanation]

    def _offer(self) -> list[Line]:
        offer = self._correction
        if offer is None or offer.state not in OFFER_WORDING:
            return []
        steps = "; ".join(f"{n}.{NO_BREAK}{step.text}" for n, step in enumerate(offer.steps, 1))
        return [Line(f"{OFFER_WORDING[offer.state]} ({offer.plan_id}): {steps}", style.PROPOSAL)]

    def _senses(self) -> list[Line]:
        now, ongoing = self._hearing.stamp, self._hearing.ongoing
        recent = [sound for sound in self._sounds if 0 <= now - sound.end < SOUND_LINGERS]
        heard = dict.fromkeys(sound.label for sound in (*recent, ongoing) if sound)
        said = [f"Holding: {self.scene.held}"] if self.scene and self.scene.held else []
        said += [f"Heard: {', '.join(heard)}"] if heard else []
        return [Line("   ".join(said), style.MUTED)] if said else []
