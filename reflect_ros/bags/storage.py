"""A rosbag2's messages, whatever its storage and however it ended.

Each storage file describes itself, so metadata.yaml, which a power cut never writes, is not needed.
"""

import re
import shutil
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from backports import zstd
from rosbags.rosbag2 import Reader

from reflect_ros.bags.salvage import Record, Topic, salvage
from reflect_ros.bags.sources import is_recorders_folder, storage_files
from reflect_ros.model.errors import DamagedDataError, InputError, decoding

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# rosbags hands SQLite the path as a URI, unquoted.
URI_SYNTAX = re.compile("[#?%]")
# Past a damaged chunk, reading is tried again this many nanoseconds on, then twice as far.
FIRST_SKIP = 50_000_000
# One part of a split recording follows on from another within this many nanoseconds.
LONGEST_SEAM = 2_000_000_000


class IndexedFile:
    is_whole = True

    def __init__(self, reader: Reader) -> None:
        self.start, self.end = reader.start_time, reader.end_time
        self.topics = {
            Topic(found.topic, found.msgtype, found.msgdef.data)
            for found in reader.connections
            if found.msgcount
        }
        self._reader = reader

    def records(self, names: Collection[str], damage: set[int]) -> Iterator[Record]:
        topics = {topic.name: topic for topic in self.topics if topic.name in names}
        connections = [found for found in self._reader.connections if found.topic in topics]
        last, skip = self.start, 0
        while connections and last + skip < self.end:
            try:
                with decoding("the bag", "rosbags"):
                    for found, time, data in self._reader.messages(connections, last + skip):
                        # A damaged SQLite row may hold a value of any type.
                        if not (isinstance(time, int) and isinstance(data, bytes | memoryview)):
                            raise DamagedDataError("the row holds no message")
                        last, skip = time, 0
                        yield Record(topics[found.topic], last, data)
                return
            except DamagedDataError:
                damage.add(last)
                skip = 2 * skip or FIRST_SKIP


class SalvagedFile:
    is_whole = False

    def __init__(self, path: Path) -> None:
        self._path = path
        self.start, self.end = 2**63, 0
        self.topics: set[Topic] = set()
        for topic, nanoseconds, _ in salvage(path):
            self.topics.add(topic)
            self.start, self.end = min(self.start, nanoseconds), max(self.end, nanoseconds)

    def records(self, names: Collection[str], damage: set[int]) -> Iterator[Record]:
        if any(topic.name in names for topic in self.topics):
            yield from (record for record in salvage(self._path) if record.topic.name in names)


class Storage:
    def __init__(self, path: Path) -> None:
        self._cleanup = ExitStack()
        with self._cleanup:
            try:
                files = [self._open(file) for file in storage_files(path)]
            except OSError as error:
                raise InputError(f"{error.filename or path}: {error.strerror}") from error
            self._files = [file for file in files if file.topics]
            if not self._files:
                raise InputError(f"{path}: not a rosbag2, or one with no readable message")
            gaps = (abs(after.start - before.end) for before, after in pairwise(self._files))
            if max(gaps, default=0) > LONGEST_SEAM and not is_recorders_folder(path):
                raise InputError(f"{path}: holds several recordings; use `reflect batch`")
            self._cleanup = self._cleanup.pop_all()
        self._topics = {topic.name: topic for file in reversed(files) for topic in file.topics}
        self.types = {name: topic.type for name, topic in self._topics.items()}
        self.start = min(file.start for file in self._files) / 1e9
        self.end = max(file.end for file in self._files) / 1e9
        self._damage = set(_ends_of_torn_parts(files))
        self.is_cut = not files[-1].is_whole or (path.is_dir() and not _was_closed(path))
        """The recorder did not finish it."""

    @property
    def damaged_since(self) -> float | None:
        """The time of the first stretch, so far, that had to be skipped."""
        return min(self._damage) / 1e9 if self._damage else None

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, bytes]]:
        """Topic, time of receipt and serialised message, in order of receipt."""
        for file in self._files:
            for topic, nanoseconds, data in file.records(topics, self._damage):
                yield topic.name, nanoseconds / 1e9, data

    def deserialize(self, topic: str, data: bytes) -> Any:
        """Raises DamagedDataError for bytes that are no message of the topic's type."""
        from reflect_ros.bags import definitions  # Slow to load, and bad input should fail fast.

        with decoding("the message", "rosbags", zstd.ZstdError):
            plain = zstd.decompress(data) if data[: len(ZSTD_MAGIC)] == ZSTD_MAGIC else data
            return definitions.deserialize(self._topics[topic], plain)

    def close(self) -> None:
        self._cleanup.close()

    def _open(self, path: Path) -> IndexedFile | SalvagedFile:
        path.open("rb").close()  # A file that may not be read is not a damaged one.
        if path.suffix == ".zstd":
            path = self._decompressed(path)
        elif (log := path.with_name(f"{path.name}-wal")).exists() and log.stat().st_size:
            path = self._with_log_applied(path, log)
        if URI_SYNTAX.search(str(path)):
            target, path = path.resolve(), self._scratch() / f"bag{path.suffix}"
            path.symlink_to(target)
        try:
            with decoding("the bag", "rosbags"):
                return IndexedFile(self._cleanup.enter_context(Reader(path)))
        except DamagedDataError:
            return SalvagedFile(path)

    def _scratch(self) -> Path:
        return Path(self._cleanup.enter_context(TemporaryDirectory(prefix="reflect-")))

    def _decompressed(self, path: Path) -> Path:
        plain = self._scratch() / path.stem
        cut_off = suppress(EOFError, zstd.ZstdError)
        with zstd.open(path) as source, plain.open("wb") as target, cut_off:
            shutil.copyfileobj(source, target)
        return plain

    def _with_log_applied(self, path: Path, log: Path) -> Path:
        """The newest messages are in SQLite's log. Applying it writes, so a copy takes that."""
        scratch = self._scratch()
        for file in (path, log):
            shutil.copyfile(file, scratch / file.name)
        with suppress(sqlite3.Error), closing(sqlite3.connect(scratch / path.name)) as database:
            database.execute("PRAGMA wal_checkpoint")
        return scratch / path.name


def _ends_of_torn_parts(files: Sequence[IndexedFile | SalvagedFile]) -> Iterator[int]:
    """Where each part but the last breaks off. One with nothing left does so where it began."""
    end = min(file.start for file in files)
    for file in files[:-1]:
        end = max(end, file.end)
        if not file.is_whole:
            yield end


def _was_closed(folder: Path) -> bool:
    """Whether no listed file is missing. Of SQLite, only the metadata says that it was closed."""
    metadata = folder / "metadata.yaml"
    text = metadata.read_text(errors="replace") if metadata.is_file() else ""
    listed = re.findall(r"_(\d+)\.(?:db3|mcap)", text)
    files = storage_files(folder)
    return (bool(text) or files[-1].suffix == ".mcap") and len(set(listed)) <= len(files)
