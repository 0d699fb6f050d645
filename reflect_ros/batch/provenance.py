"""All that makes a row of results, so that it is reused only while none of that has changed."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import file_digest, sha256
from importlib import metadata
from pathlib import Path
from typing import Any

from reflect_ros.bags.sources import storage_files
from reflect_ros.model.errors import InputError
from reflect_ros.model.settings import Settings
from reflect_ros.recording.task_file import TASK_FILE

PACKAGE = Path(__file__).parents[1]
EPISODE_FILES = ("summary.json", "result.json")
BUILD_PRODUCTS = (".pyc", ".so", ".c")


def bag_files(bag: Path, with_task: bool) -> list[Path]:
    """The files that are read for a bag, or would be if they were there."""
    storage = []
    with suppress(InputError):
        storage = storage_files(bag)
    logs = [file.with_name(f"{file.name}-wal") for file in storage]
    return [*storage, *logs, bag / "metadata.yaml", *[bag / TASK_FILE] * with_task]


def bag_size(bag: Path) -> int:
    with suppress(InputError, OSError):
        return sum(file.stat().st_size for file in storage_files(bag))
    return 0


def episodes_digest(folders: Iterable[Path]) -> str:
    return contents_digest(folder / name for folder in folders for name in EPISODE_FILES)


def contents_digest(files: Iterable[Path]) -> str:
    """Of the names and bytes of those that can be read."""
    found = []
    for path in files:
        with suppress(OSError), path.open("rb") as file:
            if file.peek(1):  # Reading an SQLite file may leave an empty log beside it.
                found.append((path.name, file_digest(file, "sha256").hexdigest()))
    return _digest(found)


def status_digest(files: Iterable[Path]) -> str:
    """While this holds, so do the contents: no write or copy can preserve the change time."""
    found = []
    for path in files:
        with suppress(OSError):
            if (status := path.stat()).st_size:
                times = (status.st_mtime_ns, status.st_ctime_ns)
                found.append((path.name, status.st_ino, status.st_size, times))
    return _digest(found)


def setup_digest(settings: Settings) -> str:
    """Of our code, the settings, and the libraries, taught examples and models that they name."""
    values = settings.model_dump(exclude={"episodes": {"folder"}})
    return _digest([_code_digest(), values, list(_named_files(values))])


def dependencies_digest() -> str:
    """Of the installed versions of the packages that ours requires."""
    versions = []
    with suppress(metadata.PackageNotFoundError):  # colcon installs no such list.
        for requirement in metadata.requires(PACKAGE.name) or ():
            if "extra ==" not in requirement:
                name = re.split(r"[^\w.-]", requirement)[0]
                versions += [(name, found.version) for found in metadata.distributions(name=name)]
    return _digest(versions)


@cache
def _code_digest() -> str:
    """Taken once, since a process goes on running the code that it has imported."""
    files = (path for path in PACKAGE.rglob("[!.]*.*") if path.suffix not in BUILD_PRODUCTS)
    return contents_digest(sorted(path for path in files if "__pycache__" not in path.parts))


def _named_files(value: Any) -> Iterator[str]:
    if isinstance(value, dict | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _named_files(item)
    elif isinstance(value, Path):
        yield contents_digest(_files_in(value, "*.npz") if value.is_dir() else [value])
    elif isinstance(value, str) and value.startswith("/"):  # A model's folder: too large to read.
        files = _files_in(Path(value), "*")
        yield _digest([(path.name, path.stat().st_size, path.stat().st_mtime) for path in files])


def _files_in(folder: Path, pattern: str) -> list[Path]:
    """And in its subfolders, which may be links: `rglob` would not follow those."""
    found = (*folder.glob(f"[!.]{pattern}"), *folder.glob(f"[!.]*/[!.]{pattern}"))
    return sorted(path for path in found if path.is_file())


def _digest(value: object) -> str:
    return sha256(json.dumps(value, default=str).encode()).hexdigest()
