"""Builds each step's and task's summary, once the senses have reported up to its end."""

from dataclasses import dataclass, field, replace
from math import inf

from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.settings.graph import SummarySettings
from reflect_ros.model.summary import DISPLACED, Keyframe, Subgoal, Summary
from reflect_ros.model.task import TaskEvent
from reflect_ros.summary.attempt import Attempt, MarkHistory
from reflect_ros.summary.history import LOOK_BACK
from reflect_ros.summary.moments import Moment, keyframe, keyframes, subgoal
from reflect_ros.summary.observations import Observations

# A checkpoint follows a change within the first of these, and comes anyway after the second.
SOONEST_CHECKPOINT, LATEST_CHECKPOINT = 0.5, 5.0
# Beyond this, checkpoints grow rarer as they grow larger, so their cost stays in proportion.
USUAL_MOMENTS = 100


@dataclass(frozen=True)
class Checkpoint:
    """All that is known of an attempt so far, and all that it takes to carry on from here."""

    summary: Summary
    marks: tuple[TaskEvent, ...]
    corrections: int = 0
    """0 for the task as first run, 1 for its first correction."""


Output = Keyframe | Subgoal | Checkpoint | Summary


@dataclass
class _Closed:
    """Which steps and attempts of one task already have their summary."""

    scenes: list[SceneGraph | None] = field(default_factory=list)
    """At the end of each step."""
    attempts: int = 0


class SummaryBuilder:
    def __init__(self, settings: SummarySettings) -> None:
        self.observations = Observations(settings.stale_after)
        self._patience = settings.patience
        self._history = MarkHistory()
        self._closed: dict[tuple[float, str], _Closed] = {}
        self._arrivals: dict[float, float] = {}
        """When each mark's stamp was first heard of."""
        self._checkpointed = -inf
        self._has_changed = False

    @property
    def latest_attempt(self) -> Attempt | None:
        return self._history.attempts[-1] if self._history.attempts else None

    def restore(self, checkpoint: Checkpoint, now: float) -> None:
        summary = checkpoint.summary
        self._history.let_go(summary.stamp)
        for event in checkpoint.marks:
            self.mark(event, now)
        scenes = [done.scene for done in summary.subgoals]
        closed = _Closed(scenes, checkpoint.corrections + summary.finished)
        self._closed[summary.stamp, summary.task_id] = closed
        self.observations.restore(summary)

    def mark(self, event: TaskEvent, now: float) -> None:
        self._history.add(event)
        self._arrivals.setdefault(event.stamp, now)
        self._has_changed = True

    def take(self, now: float) -> list[Output]:
        outputs: list[Output] = [*self._place(now, self.observations.seen_until)]
        while (attempt := self._open_attempt()) and (closing := self._close_next(attempt, now)):
            outputs += closing
        if outputs or (self._has_changed and not attempt):
            self._tidy()
        period = SOONEST_CHECKPOINT if self._has_changed else LATEST_CHECKPOINT
        due = self._checkpointed + period * max(1, len(self.observations.moments) / USUAL_MOMENTS)
        if not attempt:
            self._has_changed = False
        elif due <= now < inf:
            self._checkpointed, self._has_changed = now, False
            outputs.append(self._checkpoint(attempt, self._so_far(attempt)))
        return outputs

    def _open_attempt(self) -> Attempt | None:
        attempts = self._history.attempts
        return next((a for a in attempts if a.corrections >= self._closed_of(a).attempts), None)

    def _closed_of(self, attempt: Attempt) -> _Closed:
        return self._closed.setdefault(attempt.key, _Closed())

    def _place(self, now: float, until: float) -> list[Keyframe]:
        frames = []
        for moment in self.observations.place(now, until):
            self._has_changed = True
            owners = [attempt for attempt in self._history.attempts if attempt.has(moment.stamp)]
            frames += [keyframe(moment, attempt) for attempt in owners[:1]]
        return frames

    def _close_next(self, attempt: Attempt, now: float) -> list[Output]:
        """Closes its next step, or failing that the attempt itself, if the time has come."""
        closed = self._closed_of(attempt)
        step = next((s for s in attempt.steps[len(closed.scenes) :] if s.end is not None), None)
        end = step.end if step else attempt.end
        if end is None or not (self._is_due(end, now) or (attempt.cut == DISPLACED and not step)):
            return []
        frames, scene = self._place(now, end), self.observations.scene(end)
        self._has_changed = True
        if step:
            closed.scenes.append(scene)
            self.observations.moments.append(Moment(end, scene))
            summary = self._summary(attempt, end, scene)
            checkpoint = self._checkpoint(attempt, self._so_far(attempt))
            return [*frames, checkpoint, summary.subgoals[-1], summary]
        closed.attempts += 1
        summary = self._summary(attempt, end, None if attempt.cut else scene)
        summary = replace(
            summary,
            finished=True,
            error=attempt.error,
            error_code=attempt.error_code,
            limits=(*summary.limits, attempt.cut) if attempt.cut else summary.limits,
            touch=self.observations.touch.between(attempt.start, end),
        )
        return [*frames, self._checkpoint(attempt, summary), summary]

    def _is_due(self, stamp: float, now: float) -> bool:
        waited = now - self._arrivals.get(stamp, -inf)
        return waited >= self._patience or self.observations.has_caught_up(stamp, now)

    def _so_far(self, attempt: Attempt) -> Summary:
        known = max(self.observations.latest, self._history.marks(attempt)[-1].stamp)
        end = min(known, attempt.end or inf)
        touch = self.observations.touch.between(attempt.start, end)
        return replace(self._summary(attempt, end, None), touch=touch)

    def _checkpoint(self, attempt: Attempt, summary: Summary) -> Checkpoint:
        return Checkpoint(summary, self._history.marks(attempt), attempt.corrections)

    def _summary(self, attempt: Attempt, end: float, scene: SceneGraph | None) -> Summary:
        frames = keyframes(self.observations.moments, attempt, end)
        steps = zip(attempt.steps, self._closed_of(attempt).scenes, strict=False)
        limits = [limit for frame in frames if frame.scene for limit in frame.scene.limits]
        has_sounds = any(frame.sounds for frame in frames)
        limits += self.observations.limits(attempt.start, end, has_sounds)
        summary = Summary(
            attempt.task,
            stamp=attempt.start,
            duration=round(end - attempt.start, 3),
            keyframes=frames,
            subgoals=tuple(subgoal(step, attempt, seen) for step, seen in steps),
            final_scene=scene,
            first_step=attempt.first_step,
            finished=False,
            task_id=attempt.task_id,
            limits=tuple(dict.fromkeys(limits)),
        )
        return self.observations.trusted(summary)

    def _tidy(self) -> None:
        """Keeps the tasks that are open, and the latest, which a correction may resume."""
        attempts = self._history.attempts
        oldest = self._open_attempt() or self.latest_attempt
        since = oldest.start if oldest else self.observations.latest - LOOK_BACK
        self._history.let_go(since)
        self._closed = {key: closed for key, closed in self._closed.items() if key[0] >= since}
        self._arrivals = {stamp: at for stamp, at in self._arrivals.items() if stamp >= since}
        self.observations.prune(lambda stamp: any(attempt.has(stamp) for attempt in attempts))
