"""The stored episode: one folder for a task and its corrections. docs/episodes.md has the format.

Each file is replaced whole or not at all, so a kill or a full disk leaves what was there.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel

from reflect_ros.model.diagnosis import Diagnosis
from reflect_ros.model.errors import InputError
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import TaskEvent, leading_code
from reflect_ros.recording.files import claim_folder, read_json, write_json, write_whole

if TYPE_CHECKING:  # Imported late: SciPy is slow to load, and bad input should fail fast.
    from reflect_ros.model.sensors import AudioChunk

FORMAT = 1
MANIFEST = "episode.json"
PICTURE_NAME = re.compile(rb"images/[0-9a-f]{16}\.jpg")


class Manifest(BaseModel):
    format: int
    origin: str = ""
    """The bag, or the running graph, that the episode came from."""


@dataclass(frozen=True)
class StoredAttempt:
    """The task as first run, or one of its corrections."""

    folder: Path
    episode: Path

    @property
    def is_answered(self) -> bool:
        return (self.folder / "result.json").exists()

    @property
    def saved(self) -> float:
        """When its summary was last written, by the wall clock."""
        return (self.folder / "summary.json").stat().st_mtime

    def summary(self) -> Summary:
        summary = _with_codes(read_json(self.folder / "summary.json", Summary))
        return _with_pictures(summary, self._load_picture)

    def diagnosis(self) -> Diagnosis:
        return read_json(self.folder / "result.json", Diagnosis)

    def save_summary(self, summary: Summary) -> None:
        write_json(self.folder / "summary.json", _with_pictures(summary, self._save_picture))
        captions = "".join(f"{frame.caption}\n" for frame in summary.keyframes)
        write_whole(self.folder / "captions.txt", captions.encode())

    def save_diagnosis(self, diagnosis: Diagnosis) -> None:
        write_json(self.folder / "result.json", diagnosis)

    def _save_picture(self, jpeg: bytes) -> bytes:
        name = f"images/{sha256(jpeg).hexdigest()[:16]}.jpg"
        if not (self.episode / name).exists():
            write_whole(self.episode / name, jpeg)
        return name.encode()

    def _load_picture(self, name: bytes) -> bytes:
        """An episode may have come by mail: it must not put this machine's files in a report."""
        if not PICTURE_NAME.fullmatch(name):
            return b""
        path = self.episode.resolve() / name.decode()
        return path.read_bytes() if path.is_file() and path.resolve() == path else b""


@dataclass(frozen=True)
class Episode:
    folder: Path
    origin: str

    @classmethod
    def create(cls, folder: Path, origin: str) -> Self:
        """Raises InputError if the folder holds anything."""
        claim_folder(folder)
        write_json(folder / MANIFEST, Manifest(format=FORMAT, origin=origin))
        return cls(folder, origin)

    @classmethod
    def open(cls, folder: Path) -> Self:
        manifest = read_json(folder / MANIFEST, Manifest)
        if manifest.format > FORMAT:
            raise InputError(f"{folder}: format {manifest.format} needs a newer reflect_ros")
        return cls(folder, manifest.origin)

    def attempt(self, corrections: int) -> StoredAttempt:
        name = f"correction-{corrections}" if corrections else ""
        return StoredAttempt(self.folder / name, self.folder)

    def attempts(self) -> list[StoredAttempt]:
        """Those that have a summary, oldest first."""
        attempts = map(self.attempt, count())
        return list(takewhile(lambda found: (found.folder / "summary.json").exists(), attempts))

    def marks(self) -> tuple[TaskEvent, ...]:
        return read_json(self.folder / "marks.json", tuple[TaskEvent, ...])

    def save_marks(self, marks: Sequence[TaskEvent]) -> None:
        write_json(self.folder / "marks.json", marks)

    def add_audio(self, chunk: "AudioChunk") -> None:
        """The file is closed after each chunk, so it is always playable."""
        import soundfile

        path = self.folder / "audio.wav"
        try:
            if not path.exists():
                soundfile.write(path, chunk.samples[:0], chunk.rate)
            with soundfile.SoundFile(path, "r+") as file:
                file.seek(0, soundfile.SEEK_END)
                file.write(chunk.samples)
        except soundfile.LibsndfileError as error:
            raise OSError(0, error.error_string, str(path)) from error


def is_episode(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def _with_codes(summary: Summary) -> Summary:
    """An episode from before tasks had identities has each code only at the head of its error."""
    if summary.task_id:
        return summary
    subgoals = tuple(
        replace(done, error_code=done.error_code or leading_code(done.error))
        for done in summary.subgoals
    )
    code = summary.error_code or leading_code(summary.error)
    return replace(summary, subgoals=subgoals, error_code=code)


def _with_pictures(summary: Summary, convert: Callable[[bytes], bytes]) -> Summary:
    def converted(scene: SceneGraph | None) -> SceneGraph | None:
        return replace(scene, picture=convert(scene.picture)) if scene and scene.picture else scene

    return replace(
        summary,
        keyframes=tuple(replace(item, scene=converted(item.scene)) for item in summary.keyframes),
        subgoals=tuple(replace(item, scene=converted(item.scene)) for item in summary.subgoals),
        final_scene=converted(summary.final_scene),
    )
