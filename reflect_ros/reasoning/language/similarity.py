"""Matches a step to skills by sentence embedding, where no listed wording fits."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from reflect_ros.model.files.weights import model_folder
from reflect_ros.reasoning.domain import OPPOSITE_SKILLS, Library, Names
from reflect_ros.reasoning.language.wordings import Action, without_filler

# Below this cosine similarity, two steps have nothing in common.
LEAST_SIMILARITY = 0.5
# Opposite skills have similar embeddings, so a skill must beat its opposite by this much.
MARGIN = 0.03
# Objects' names would dominate the embedding, so they are replaced by these.
_PLACEHOLDERS = ("it", "that")
_PARTICLES = {
    "in": "in", "into": "in", "inside": "in", "on": "on", "onto": "on", "off": "off",
    "open": "open", "shut": "shut", "closed": "shut", "close": "shut",
}  # fmt: skip
_MORE_THAN_ONE_ACTION = re.compile(r"\b(and|then|or|not|never|until|if|unless)\b|n't")


class Embedder:
    def __init__(self, model: str, library: Library) -> None:
        self._name, self._library = model, library

    def warm_up(self) -> None:
        _ = self._examples

    def resembling(self, text: str, names: Names) -> list[tuple[Action, float]]:
        """The skills that a step resembles, the closest first. Its objects are never guessed."""
        args = _phrases(without_filler(text), names)
        step = _masked(without_filler(text), args, names)
        if step is None:
            return []
        examples, vectors = self._examples
        scores: dict[str, float] = defaultdict(float)
        for (name, example), score in zip(examples, vectors @ self._encode([step])[0], strict=True):
            fits = len(self._library.skills[name].args) == len(args)
            if fits and _particles(step) <= _particles(example):
                scores[name] = max(scores[name], float(score))
        return [
            (Action(name, self._library.skills[name], args), score)
            for name, score in sorted(scores.items(), key=lambda item: -item[1])
            if score >= max(LEAST_SIMILARITY, scores.get(OPPOSITE_SKILLS.get(name, ""), 0) + MARGIN)
        ]

    def closest(self, lines: Sequence[str], candidates: Sequence[str]) -> list[int]:
        """For each line, the index of the most similar candidate, as in the paper."""
        return list((self._encode(lines) @ self._encode(candidates).T).argmax(axis=1))

    @cached_property
    def _model(self) -> Any:
        folder = model_folder(self._name)
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        return SentenceTransformer(str(folder), device="cpu")

    @cached_property
    def _examples(self) -> tuple[list[tuple[str, str]], np.ndarray]:
        examples = [
            (name, sentence.format(_="there", **dict(zip(skill.args, _PLACEHOLDERS, strict=False))))
            for name, skill in self._library.skills.items()
            if 0 < len(skill.args) <= len(_PLACEHOLDERS)
            for wording in skill.wordings
            for sentence in _spelled_out(re.sub(r" \[.*?\]", "", wording))
        ]
        return examples, self._encode([sentence for _, sentence in examples])

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        return self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)


def _phrases(step: str, names: Names) -> tuple[str, ...]:
    """The objects that a step names, or its bare noun where that fits several."""
    things = names.mentioned(step)
    nouns = [names.noun(name) for name in things]
    said = (
        noun if nouns.count(noun) > 1 and name not in step else name
        for name, noun in zip(things, nouns, strict=True)
    )
    return tuple(dict.fromkeys(said))


def _masked(step: str, args: Sequence[str], names: Names) -> str | None:
    """The step with placeholders for its objects. None unless it is one action on known ones."""
    if not 0 < len(args) <= len(_PLACEHOLDERS) or _MORE_THAN_ONE_ACTION.search(step):
        return None
    for arg, stand_in in zip(args, _PLACEHOLDERS, strict=False):
        said = arg if arg in step else names.noun(arg)
        article = (
            "" if said in names.objects else r"(?<=\bthe )"
        )  # "The burner", but not "right burner".
        step, count = re.subn(rf"{article}\b{re.escape(said)}\b", stand_in, step, count=1)
        if not count:
            return None
    return re.sub(r"\b(the|an?) (?=(it|that)\b)", "", step)


def _spelled_out(wording: str) -> Iterator[str]:
    if choice := re.search(r"\(([^()]*)\)", wording):
        for word in choice[1].split("|"):
            yield from _spelled_out(wording.replace(choice[0], word, 1))
    else:
        yield wording


def _particles(text: str) -> set[str]:
    return {_PARTICLES[word] for word in text.split() if word in _PARTICLES}
