"""Where a run's episodes go as they grow, and where a restarted node finds them."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reflect_ros.model.errors import InputError
from reflect_ros.model.summary import Summary
from reflect_ros.recording.episode import Episode, StoredAttempt
from reflect_ros.recording.files import dated_folder
from reflect_ros.summary.builder import Checkpoint

if TYPE_CHECKING:  # Imported late: SciPy is slow to load, and bad input should fail fast.
    from reflect_ros.model.sensors import AudioChunk

# A restarted node looks this many folders and seconds back. Older episodes are not resumed.
RECENT_EPISODES, RECENT_SECONDS = 20, 600.0


class Archive:
    def __init__(self, parent: Path, origin: str, folders: Iterator[Path] | None = None) -> None:
        """Episodes take the `folders` in turn, or else get dated ones under `parent`."""
        self._parent, self._origin, self._folders = parent, origin, folders
        self._folder: Path | None = None
        self._episode: Episode | None = None
        self._last: Checkpoint | None = None

    def keep(self, checkpoint: Checkpoint) -> StoredAttempt:
        """Raises OSError where the disk is full. A later call writes what this one could not."""
        last, self._last = self._last, checkpoint
        if last is None or not _continues(checkpoint, last):
            self._episode = None
            self._folder = next(self._folders) if self._folders else None
        if self._episode is None:
            task = checkpoint.summary.task
            self._folder = self._folder or dated_folder(self._parent, task.name or task.success)
            self._episode = Episode.create(self._folder, self._origin)
        attempt = self._episode.attempt(checkpoint.corrections)
        self._episode.save_marks(checkpoint.marks)
        attempt.save_summary(checkpoint.summary)
        return attempt

    def keep_audio(self, chunk: "AudioChunk") -> None:
        """Adds to audio.wav while a task is under way."""
        if self._episode and self._last and not self._last.summary.finished:
            self._episode.add_audio(chunk)

    def resume(self) -> Checkpoint | None:
        """The latest checkpoint from this origin. What is kept next continues its episode."""
        for episode, attempts in self._recent():
            with suppress(InputError):
                last = Checkpoint(attempts[-1].summary(), episode.marks(), len(attempts) - 1)
                self._episode, self._last = episode, last
                break
        return self._last

    def unanswered(self) -> Iterator[tuple[StoredAttempt, Summary]]:
        """The recent attempts that have ended and have no result, oldest first."""
        for _, attempts in reversed(list(self._recent())):
            for attempt in attempts:
                with suppress(InputError):
                    if not attempt.is_answered and (summary := attempt.summary()).finished:
                        yield attempt, summary

    def _recent(self) -> Iterator[tuple[Episode, list[StoredAttempt]]]:
        for folder in sorted(self._parent.glob("[0-9]*"), reverse=True)[:RECENT_EPISODES]:
            with suppress(InputError):
                episode = Episode.open(folder)
                attempts = episode.attempts() if episode.origin == self._origin else []
                if attempts and time.time() - attempts[-1].saved < RECENT_SECONDS:
                    yield episode, attempts


def _continues(checkpoint: Checkpoint, last: Checkpoint) -> bool:
    """A looping bag runs a task again under the same stamps, and that is a new episode."""
    expected = last.corrections + last.summary.finished
    new, old = checkpoint.summary, last.summary
    is_same_task = (new.stamp, new.task_id) == (old.stamp, old.task_id)
    return is_same_task and checkpoint.corrections >= expected
