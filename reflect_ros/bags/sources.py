"""Tells bags from other files by their names alone, and so at once."""

import re
from pathlib import Path

from reflect_ros.model.errors import InputError

STORAGE_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")


def is_bag(path: Path) -> bool:
    return path.is_dir() or path.name.endswith((*STORAGE_SUFFIXES, ".bag", "metadata.yaml"))


def storage_files(bag: Path) -> list[Path]:
    """In the order of their numbers. A file wins over its compressed copy, which may be partial."""
    if not bag.exists():
        raise InputError(f"{bag}: no such file or folder")
    if bag.suffix == ".bag" and bag.is_file():
        raise InputError(f"{bag}: this is a ROS 1 bag; convert it with rosbags-convert")
    if bag.name == "metadata.yaml":
        raise InputError(f"{bag}: give the bag's folder, {bag.parent}")
    files = files_in(bag) if bag.is_dir() else [bag]
    if not files:
        raise InputError(f"{bag}: not a rosbag2: it holds no .mcap or .db3 file")
    return files


def files_in(folder: Path) -> list[Path]:
    files = {path for path in folder.glob("[!.]*") if path.name.endswith(STORAGE_SUFFIXES)}
    return sorted((path for path in files if path.with_suffix("") not in files), key=numeric)


def is_recorders_folder(folder: Path) -> bool:
    """Whether it has metadata, or else the recorder's names: `name_0` and so on, in `name`."""
    part = re.compile(rf"{re.escape(folder.resolve().name)}_\d+\..*")
    files = files_in(folder)
    return (folder / "metadata.yaml").is_file() or (
        bool(files) and all(part.fullmatch(file.name) for file in files)
    )


def numeric(path: Path) -> str:
    """Sorts run_2 before run_10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path))
