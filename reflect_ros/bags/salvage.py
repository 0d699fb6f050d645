"""What survives in a storage file that was cut off, and so has no usable index."""

import mmap
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from mcap.reader import NonSeekingReader

from reflect_ros.model.errors import DamagedDataError, decoding

# From https://sqlite.org/fileformat2.html
TABLE_LEAF = 0x0D
INTEGER_SIZES = {0: 0, 1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}
FIRST_BLOB_TYPE = 12
MESSAGE_COLUMNS = 4


class Topic(NamedTuple):
    name: str
    type: str
    definition: str = ""


class Record(NamedTuple):
    topic: Topic
    nanoseconds: int
    data: bytes


def salvage(path: Path) -> Iterator[Record]:
    """The messages up to the damage, in the order in which they were written."""
    with suppress(DamagedDataError), decoding("the bag", "mcap", sqlite3.Error):
        yield from _mcap_records(path) if path.suffix == ".mcap" else _sqlite_records(path)


def _mcap_records(path: Path) -> Iterator[Record]:
    topics: dict[int, Topic] = {}
    with path.open("rb") as file:
        for schema, channel, message in NonSeekingReader(file).iter_messages(log_time_order=False):
            if schema and channel.id not in topics:
                definition = schema.data.decode(errors="replace")
                topics[channel.id] = Topic(channel.topic, schema.name, definition)
            if schema:
                yield Record(topics[channel.id], message.log_time, message.data)


def _sqlite_records(path: Path) -> Iterator[Record]:
    """SQLite finds no row once a table's upper pages are gone, so this reads the leaves."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        database.text_factory = lambda text: text.decode(errors="replace")
        database.execute("PRAGMA writable_schema = ON")  # Accepts a file shorter than it claims.
        (page_size,) = database.execute("PRAGMA page_size").fetchone()
        rows = database.execute("SELECT id, name, type FROM topics")
        topics = {number: Topic(str(name), str(type_name)) for number, name, type_name in rows}
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as pages:
        cells = (
            start + int.from_bytes(pages[pointer : pointer + 2])
            for start in range(page_size, len(pages) - page_size + 1, page_size)
            if pages[start] == TABLE_LEAF
            for pointer in range(start + 8, start + 8 + 2 * _cell_count(pages, start), 2)
        )
        # Pages are not in the order of their rows, and a row's id follows its size.
        for cell in sorted(cells, key=lambda at: _varint(pages, _varint(pages, at)[1])[0]):
            with suppress(DamagedDataError):  # Another table's row, or a torn one.
                topic, nanoseconds, data = _message_row(_payload(pages, cell, page_size))
                if topic in topics:
                    yield Record(topics[topic], nanoseconds, data)


def _cell_count(pages: mmap.mmap, start: int) -> int:
    return int.from_bytes(pages[start + 3 : start + 5])


def _payload(pages: mmap.mmap, cell: int, page_size: int) -> bytes:
    """A row's bytes: those in its leaf, then those in its chain of overflow pages."""
    size, at = _varint(pages, cell)
    _, at = _varint(pages, at)
    most, least = page_size - 35, (page_size - 12) * 32 // 255 - 23
    if size <= most:
        return pages[at : at + size]
    local = least + (size - least) % (page_size - 4)
    local = local if local <= most else least
    parts, link = [pages[at : at + local]], at + local
    for _ in range(local, min(size, len(pages)), page_size - 4):
        link = (int.from_bytes(pages[link : link + 4]) - 1) * page_size
        if not 0 < link <= len(pages) - page_size:
            raise DamagedDataError("the row goes on beyond the file")
        parts.append(pages[link + 4 : link + page_size])
    return b"".join(parts)[:size]


def _message_row(payload: bytes) -> tuple[int, int, bytes]:
    """Topic id, time and data, from a row of the columns id, topic_id, timestamp and data."""
    body, at = _varint(payload, 0)
    types: list[int] = []
    while at < body and len(types) <= MESSAGE_COLUMNS:
        serial_type, at = _varint(payload, at)
        types.append(serial_type)
    if len(types) != MESSAGE_COLUMNS:
        raise DamagedDataError("the row holds no message")
    _, *integer_types, data_type = types
    if data_type < FIRST_BLOB_TYPE or data_type % 2 or set(integer_types) - INTEGER_SIZES.keys():
        raise DamagedDataError("the row holds no message")
    integers = []
    for serial_type in integer_types:
        stored = payload[at : (at := at + INTEGER_SIZES[serial_type])]
        integers.append(1 if serial_type == 9 else int.from_bytes(stored))
    topic, nanoseconds = integers
    return topic, nanoseconds, payload[at:]


def _varint(data: bytes | mmap.mmap, at: int) -> tuple[int, int]:
    """The number, and where it ends. No size or row id in a bag needs the ninth byte."""
    value = 0
    for end, byte in enumerate(data[at : at + 8], at + 1):
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            return value, end
    return value, at + 9
