"""The words that an explanation may use, from words.yaml."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from reflect_ros.model.files.yaml_file import read_yaml

_ENDING = re.compile(r"(?<=\w\w)(ingly|edly|ally|ing|ied|ies|ed|ly|es|s|e|y)$")


@cache
def vocabulary() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("words.yaml"))


def any_of(beginnings: Iterable[str]) -> str:
    """A regular expression for a word that starts with any of these."""
    return rf"\b(?:{'|'.join(map(re.escape, beginnings))})"


def group_of(word: str, section: str) -> list[str]:
    """The group of stems, in a section of words.yaml, that the word belongs to."""
    return next((group for group in vocabulary()[section] if word.startswith(tuple(group))), [])


def stems(text: str) -> set[str]:
    words = (_ENDING.sub("", word) for word in re.findall(r"[^\W_]+", text.casefold()))
    return {re.sub(r"(.)\1$", r"\1", word) for word in words}
