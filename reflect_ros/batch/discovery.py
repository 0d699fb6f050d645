"""Finds the bags in a folder."""

from pathlib import Path

from reflect_ros.bags.sources import files_in, is_recorders_folder, numeric
from reflect_ros.bags.storage import Storage
from reflect_ros.model.errors import InputError


def find_bags(folder: Path) -> list[Path]:
    """Every bag at or below a folder, once however many links lead to it."""
    found: dict[Path, Path] = {}
    for bag in sorted(_bags_in(folder, ()), key=lambda bag: (bag != bag.resolve(), numeric(bag))):
        found.setdefault(bag.resolve(), bag)
    return sorted(found.values(), key=numeric)


def _bags_in(folder: Path, above: tuple[Path, ...]) -> list[Path]:
    """Bag folders, and storage files that stand alone."""
    files, above = files_in(folder), (*above, folder.resolve())
    if files and is_recorders_folder(folder):
        return [folder]
    below = (path for path in folder.glob("[!.]*") if path.is_dir())
    # A link back up would never end.
    deeper = (path for path in below if not any(up.is_relative_to(path.resolve()) for up in above))
    here = [folder] if _are_parts(folder, files) else files
    bags = [*here, *(bag for path in deeper for bag in _bags_in(path, above))]
    # Metadata alone is a bag that lost its files; over other bags, it is somebody's notes.
    return bags or [folder] * is_recorders_folder(folder)


def _are_parts(folder: Path, files: list[Path]) -> bool:
    """Only their times tell the parts of one renamed bag without metadata from separate runs."""
    if not files or "_0." not in files[0].name:
        return False
    try:
        Storage(folder).close()
    except InputError:
        return False
    return True
