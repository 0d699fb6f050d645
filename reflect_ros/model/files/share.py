"""Where the package's config, launch and message files lie."""

from pathlib import Path


def share_path(*parts: str) -> Path:
    """A file of the checkout, or of the prefix that pip or colcon installed into."""
    folders = (
        folder
        for parent in Path(__file__).parents
        for folder in (parent / "share" / "reflect_ros", parent)
    )
    return next(folder for folder in folders if (folder / "package.xml").exists()).joinpath(*parts)
