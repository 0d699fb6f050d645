"""Errors that are shown to users as one line, and how a library's errors become them."""

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb

UNUSABLE_INPUT = 2
"""The exit status of a command or node that ends on one of these errors."""

Origin = str | type[Exception]
"""A Python package by its name, or an error class of a compiled library, which leaves no frames."""


class InputError(Exception):
    """A file, topic or setting cannot be used. The message names it and says why."""


class ModelUnavailableError(Exception):
    """A pretrained model can be neither found nor downloaded."""


class DamagedDataError(ValueError):
    """A message, or a part of a bag, cannot be decoded. What follows it may still be sound."""


def comes_from(error: Exception, *origins: Origin) -> bool:
    """Whether one of these libraries raised `error`, as opposed to the code that calls them.

    A parser that is fed damaged bytes raises errors of any class, so the class cannot tell.
    """
    frames = walk_tb(error.__traceback__)
    packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames}
    return not isinstance(error, ImportError) and any(
        origin in packages if isinstance(origin, str) else isinstance(error, origin)
        for origin in origins
    )


@contextmanager
def decoding(what: str, *libraries: Origin) -> Iterator[None]:
    """Raises DamagedDataError for what `libraries` raise. Any other error is a bug, and passes."""
    try:
        yield
    except Exception as error:
        if not comes_from(error, *libraries):
            raise
        raise DamagedDataError(f"{what} is damaged") from error
