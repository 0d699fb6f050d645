import json
import resource
import shutil
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from strategies import values

from reflect_ros.model.diagnosis import Diagnosis, Verdict
from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Task, TaskEvent
from reflect_ros.recording.archive import Archive
from reflect_ros.recording.episode import Episode
from reflect_ros.summary.builder import Checkpoint

FORMAT_1 = Path(__file__).parent / "format_1"


def checkpoint(stamp=100.0, finished=False, corrections=0, **fields):
    summary = Summary(Task("../Wash: mug"), stamp, finished=finished, **fields)
    return Checkpoint(summary, (), corrections)


@contextmanager
def no_room_beyond(size):
    """The kernel then refuses longer files, as a full disk does."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@given(
    values(Summary), values(Diagnosis), values(tuple[TaskEvent, ...]), st.floats(allow_nan=False)
)
def test_an_episode_comes_back_as_it_was_stored(tmp_path_factory, summary, diagnosis, marks, stamp):
    summary = replace(summary, stamp=stamp, task_id=summary.task_id or "a")
    episode = Episode.create(tmp_path_factory.mktemp("episode"), "test")
    episode.save_marks(marks)
    episode.attempt(0).save_summary(summary)
    episode.attempt(0).save_diagnosis(diagnosis)
    (stored,) = (opened := Episode.open(episode.folder)).attempts()
    assert asdict(stored.summary()) == asdict(summary)  # Pictures too.
    assert (stored.diagnosis(), opened.marks()) == (diagnosis, marks)


def test_format_1_still_opens():
    (attempt,) = Episode.open(FORMAT_1).attempts()
    summary = attempt.summary()
    assert [done.action for done in summary.subgoals] == ["pick up mug", "put mug in sink"]
    assert summary.subgoals[0].scene.held == "mug"
    assert summary.final_scene.picture.startswith(b"\xff\xd8")
    assert attempt.diagnosis().failure.cause == "misplaced"


def test_a_later_format_and_a_damaged_file_are_refused(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "copy")
    (folder / "summary.json").write_text('{"task": ')
    with pytest.raises(InputError, match=r"summary\.json: damaged"):
        Episode.open(folder).attempt(0).summary()
    (folder / "episode.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="format 2 needs a newer"):
        Episode.open(folder)


def test_pictures_come_only_from_the_episode(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "copy")
    (tmp_path / "private.jpg").write_bytes(b"private")
    content = json.loads((folder / "summary.json").read_text())
    linked = folder / content["subgoals"][0]["scene"]["picture"]
    linked.unlink()
    linked.symlink_to(tmp_path / "private.jpg")
    content["final_scene"]["picture"] = "../private.jpg"
    (folder / "summary.json").write_text(json.dumps(content))
    summary = Episode.open(folder).attempt(0).summary()
    assert (summary.subgoals[0].scene.picture, summary.final_scene.picture) == (b"", b"")


def test_a_folder_that_holds_anything_is_never_taken(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="never overwritten"):
        Episode.create(tmp_path, "test")


def test_corrections_share_an_episode_and_a_looped_task_does_not(tmp_path):
    archive = Archive(tmp_path, "test")
    kept = [checkpoint(), checkpoint(finished=True), checkpoint(finished=True, corrections=1)]
    first, same, correction, looped, other = map(archive.keep, [*kept, kept[1], checkpoint(200)])
    assert first == same and first.folder.name.endswith("_wash-mug")
    assert correction.folder == first.folder / "correction-1"
    assert {*tmp_path.iterdir()} == {first.folder, looped.folder, other.folder}


def test_two_tasks_at_one_stamp_have_an_episode_each(tmp_path):
    archive = Archive(tmp_path, "test")
    kept = [archive.keep(checkpoint(task_id=task_id)) for task_id in "ab"]
    assert [attempt.summary().task_id for attempt in kept] == ["a", "b"]


def test_a_restart_finds_only_its_own_episodes(tmp_path):
    archive = Archive(tmp_path, "ours")
    answered, missed = (archive.keep(checkpoint(stamp, finished=True)) for stamp in (1, 2))
    answered.save_diagnosis(Diagnosis(Verdict.SUCCESS))
    running = archive.keep(checkpoint(3))
    Archive(tmp_path, "theirs").keep(checkpoint(4, finished=True))
    restarted = Archive(tmp_path, "ours")
    assert [attempt for attempt, _ in restarted.unanswered()] == [missed]
    assert restarted.resume() == checkpoint(3)
    assert restarted.keep(checkpoint(3, finished=True)) == running


def test_a_full_disk_loses_nothing_and_a_later_write_makes_up_for_it(tmp_path):
    archive, longer = Archive(tmp_path, "test"), checkpoint(limits=("long" * 1000,))
    attempt = archive.keep(checkpoint())
    files = sorted(attempt.folder.iterdir())
    with no_room_beyond(1000), pytest.raises(OSError):
        archive.keep(longer)
    assert attempt.summary() == checkpoint().summary
    assert sorted(attempt.folder.iterdir()) == files
    assert archive.keep(longer).summary() == longer.summary


def test_audio_is_kept_while_the_task_runs(tmp_path):
    archive, chunk = Archive(tmp_path, "test"), AudioChunk(0, np.full((800, 2), 0.5, "f4"), 8000)
    for kept in (None, checkpoint(), checkpoint(), checkpoint(finished=True)):
        attempt = kept and archive.keep(kept)
        archive.keep_audio(chunk)
    samples, rate = soundfile.read(attempt.folder / "audio.wav")
    assert (samples.shape, samples.mean(), rate) == ((1600, 2), 0.5, 8000)
