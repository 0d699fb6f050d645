"""Phrases of a goal that stand for several objects, or for a choice among them."""

import re
from itertools import combinations, islice

from reflect_ros.reasoning.domain import Names, bare

# Caps the combinations of objects that vague phrases allow. Real tasks have fewer.
MAX_INTERPRETATIONS = 256
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_QUANTITY = re.compile(
    r"(?:(?P<all>all|both|every|each)(?: of)? (?:the )?|at least )?"
    rf"(?:(?P<count>\d+|{'|'.join(NUMBERS)})(?: of the)? )?(?P<noun>.+)"
)


def plain_phrases(phrase: str, names: Names) -> list[str]:
    """The plain phrases within "two bolts" or "bin or tray"."""
    if phrase in names.objects:
        return [phrase]
    return [_split(option, names)[1] for option in _options(phrase, names)]


def is_several(phrase: str, names: Names) -> bool:
    return phrase not in names.objects and _split(phrase, names)[0] != 1


def choices(phrase: str, names: Names) -> list[tuple[str, ...]]:
    """Each set of objects that satisfies the phrase. Empty if too few have distinct names."""
    found: list[tuple[str, ...]] = []
    for option in [phrase] if phrase in names.objects else _options(phrase, names):
        count, noun = _split(option, names)
        members = names.meanings(noun)
        found += islice(combinations(members, count or len(members) or 1), MAX_INTERPRETATIONS)
    return found


def _options(phrase: str, names: Names) -> list[str]:
    """Splits at "or" and repeats the shared noun, as in "red or blue bin" and "slot 1 or 2"."""
    first, *others = map(bare, phrase.split(" or "))
    if others and " " not in first and " " in others[-1] and not names.meanings(first):
        first += f" {others[-1].split()[-1]}"
    stem = first.rpartition(" ")[0]
    return [first, *(f"{stem} {o}" if re.fullmatch(r"\w|\d+", o) else o for o in others)]


def _split(phrase: str, names: Names) -> tuple[int | None, str]:
    """The count and the noun phrase. A count of None means all."""
    found = _QUANTITY.fullmatch(phrase)
    if not found or phrase in names.objects:
        return 1, phrase
    count, noun = found["count"], found["noun"]
    is_plural = names.is_plural(noun)
    if count and (is_plural or count in ("one", "1")):  # "12 mm bolt" is not a count.
        return int(count) if count.isdigit() else NUMBERS.index(count) + 1, noun
    if found["all"]:
        return 2 if found["all"] == "both" else None, noun
    return None if is_plural else 1, phrase
