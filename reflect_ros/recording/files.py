"""Atomic file writes, and output folders that only one run may use."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from reflect_ros.model.errors import InputError

ValueT = TypeVar("ValueT")
LONGEST_NAME = 40
LOCK = ".lock"
MOST_JSON_BYTES = 500_000_000
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def write_whole(path: Path, data: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    staged = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        staged.write_bytes(data)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    write_whole(path, to_json(value, indent=1))


def read_json(path: Path, value_type: type[ValueT]) -> ValueT:
    try:
        if path.stat().st_size > MOST_JSON_BYTES:
            raise InputError(f"{path}: larger than {MOST_JSON_BYTES // 10**6} MB")
        value: ValueT = _adapter(value_type).validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        raise InputError(f"{path}: damaged: {error.errors()[0]['msg']}") from error
    return value


def check_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or set(folder.iterdir()) - {folder / LOCK}):
        raise InputError(f"{folder} exists already, and is never overwritten")


def claim_folder(folder: Path) -> None:
    check_unused(folder)
    folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and refuses it to every other run. A kill leaves no stale lock."""
    from filelock import FileLock, Timeout

    new = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK, timeout=0, thread_local=False).acquire()
    except Timeout as error:
        raise InputError(f"another run is writing to {folder}") from error
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Only a run that wrote nothing leaves them empty.
                (folder / LOCK).unlink()
                for path in new:
                    path.rmdir()


@contextmanager
def new_folder(folder: Path) -> Iterator[None]:
    """An empty folder that is this run's alone, however close together two runs start."""
    check_unused(folder)
    with ExitStack() as stack:
        with suppress(OSError):  # The first write fails too, where its writer expects it.
            stack.enter_context(locked(folder))
        check_unused(folder)
        yield


def dated_folder(parent: Path, title: str) -> Path:
    """A new, empty folder. Names sort in the order of their making."""
    parent.mkdir(parents=True, exist_ok=True)
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S.%f}"[:-3] + f"_{slug(title)}"
    for number in count(1):
        folder = parent / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:LONGEST_NAME] or "task"
