"""A bag, a stored episode or a caption file to its diagnoses, without DDS."""

from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from reflect_ros.bags.sources import is_bag
from reflect_ros.model.errors import InputError
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.recording.archive import Archive
from reflect_ros.recording.episode import Episode, StoredAttempt, is_episode
from reflect_ros.recording.files import new_folder, write_whole
from reflect_ros.recording.result import Result, unsaved
from reflect_ros.recording.rewording import as_task_file, cut_short, reworded_summary
from reflect_ros.recording.task_file import TASK_FILE, TaskFile
from reflect_ros.summary.builder import Checkpoint
from reflect_ros.summary.captions import read_captions

if TYPE_CHECKING:
    from reflect_ros.model.sensors import Reading
    from reflect_ros.pipeline.core import Pipeline
    from reflect_ros.reasoning.reasoner import Reasoner

OnProgress = Callable[[float], None]
Stored = tuple[Summary, StoredAttempt | None]


class OfflineRun:
    """Models load on first use, after the input has been checked, and serve every later input."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def explain(
        self,
        source: Path,
        task_file: TaskFile | None = None,
        out: Path | None = None,
        on_progress: OnProgress = lambda _: None,
    ) -> Iterator[Result]:
        """A result for each task and each correction, with its summary stored in a new episode.

        The first task's episode is `out`, and the others lie inside it as task-2 and so on.
        """
        if not source.exists():
            raise InputError(f"{source}: no such file or folder")
        with new_folder(out) if out else nullcontext():
            yield from self._explain(source, task_file, out, on_progress)

    def _explain(
        self, source: Path, task_file: TaskFile | None, out: Path | None, on_progress: OnProgress
    ) -> Iterator[Result]:
        folders = _task_folders(out) if out else None
        archive = Archive(self._settings.episodes.folder, source.resolve().as_uri(), folders)
        stored: Iterator[Stored]
        if is_episode(source):
            stored = (_store(archive, kept) for kept in _reread(source, task_file))
        elif is_bag(source):
            stored = self._watch(source, task_file, archive, on_progress)
        else:
            summary = read_captions(source, task_file.task if task_file else None)
            stored = iter([_store(archive, Checkpoint(summary, ()))])
        for summary, attempt in stored:
            yield Result(summary, self._reasoner.diagnose(summary), attempt)

    def _watch(
        self, bag: Path, task_file: TaskFile | None, archive: Archive, on_progress: OnProgress
    ) -> Iterator[Stored]:
        from reflect_ros.bags.contents import Contents

        contents = Contents(bag, self._settings.topics)
        with closing(contents.storage) as storage:
            from reflect_ros.bags.reader import Recording
            from reflect_ros.model.sensors import AudioChunk

            recording = Recording(contents, self._settings)
            timeline, start = recording.timeline(task_file), recording.start
            checkpoints: list[Checkpoint] = []
            self._pipeline.reset(checkpoints.append)
            for item in timeline:
                on_progress((item.stamp - start) / max(storage.end - start, 1.0))
                self._feed(item)
                while checkpoints:
                    checkpoint = _with_limits(checkpoints.pop(0), recording.limits)
                    summary, attempt = _store(archive, checkpoint, start)
                    if summary.finished:
                        yield summary, attempt
                if isinstance(item, AudioChunk) and self._settings.episodes.keep_audio:
                    with suppress(OSError):  # The next checkpoint will say that the disk is full.
                        archive.keep_audio(item)

    def _feed(self, item: "Reading | TaskEvent") -> None:
        self._pipeline.feed(item)
        if isinstance(item, TaskEvent) and item.mark is Mark.TASK_START:
            from reflect_ros.pipeline.state_proposals import proposals

            for proposal in proposals(item.task, self._reasoner, self._settings):
                self._pipeline.perception.propose(proposal)

    @cached_property
    def _pipeline(self) -> "Pipeline":
        from reflect_ros.pipeline.core import Pipeline

        return Pipeline(self._settings)

    @cached_property
    def _reasoner(self) -> "Reasoner":
        from reflect_ros.reasoning.reasoner import Reasoner

        return Reasoner(self._settings)


def _task_folders(first: Path) -> Iterator[Path]:
    yield first
    yield from (first / f"task-{number}" for number in count(2))


def _reread(folder: Path, task_file: TaskFile | None) -> list[Checkpoint]:
    checkpoints = []
    for episode in map(Episode.open, takewhile(is_episode, _task_folders(folder))):
        for corrections, attempt in enumerate(episode.attempts()):
            summary = attempt.summary()
            if not summary.finished:
                summary = cut_short(summary)
            try:
                summary = reworded_summary(summary, task_file) if task_file else summary
            except InputError as error:
                raise InputError(f"{folder}: {error}") from error
            checkpoints.append(Checkpoint(summary, episode.marks(), corrections))
    if not checkpoints:
        raise InputError(f"{folder}: the episode has no summary.json")
    return checkpoints


def _with_limits(checkpoint: Checkpoint, limits: tuple[str, ...]) -> Checkpoint:
    summary = checkpoint.summary
    return replace(checkpoint, summary=replace(summary, limits=(*summary.limits, *limits)))


def _store(archive: Archive, checkpoint: Checkpoint, bag_start: float | None = None) -> Stored:
    """With a full disk the episode is not stored, but the diagnosis is still returned."""
    summary = checkpoint.summary
    try:
        attempt = archive.keep(checkpoint)
        if bag_start is not None and summary.finished and not checkpoint.corrections:
            write_whole(attempt.folder / TASK_FILE, as_task_file(summary, bag_start).as_yaml())
    except OSError as error:
        return replace(summary, limits=(*summary.limits, unsaved(error))), None
    return summary, attempt
