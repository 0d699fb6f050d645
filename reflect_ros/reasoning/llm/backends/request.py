"""What every LLM backend is asked, and how it says no."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

from reflect_ros.model.diagnosis import Exchange

# English takes about four characters a token, and captions, with their digits, fewer.
CHARACTERS_PER_TOKEN = 3
UNAVAILABLE = "The LLM is unavailable"
"""Begins the limit of a diagnosis that had to do without it."""


class LlmError(Exception):
    """One answer cannot be used. The message says why, and holds nothing that a server sent."""

    def __init__(self, reason: str, exchange: Exchange | None = None) -> None:
        super().__init__(reason)
        self.exchange = exchange


class LlmDownError(LlmError):
    """No answer is to be expected, so the rest of this diagnosis does without."""


@dataclass(frozen=True)
class Request:
    purpose: str
    instructions: str
    prompt: str
    max_tokens: int
    schema: dict[str, object] | None = None
    pictures: tuple[bytes, ...] = ()

    def exchange(self, answer: str, prompt_tokens: int = 0, answer_tokens: int = 0) -> Exchange:
        prompt = f"{self.instructions}\n\n{self.prompt}"
        return Exchange(self.purpose, prompt, answer, prompt_tokens, answer_tokens)


PROBE = Request("probe", "Answer in one word.", "Say yes.", 20)
"""Shows whether a server works, and tells it nothing."""


class Backend(Protocol):
    def warm_up(self, instructions: str) -> None: ...

    def complete(self, request: Request) -> Exchange: ...


def estimate_tokens(text: str) -> int:
    return len(text) // CHARACTERS_PER_TOKEN + 1


def within_budget(lines: Sequence[str], tokens: int) -> list[str]:
    """The leading lines that fit."""
    spent = accumulate(map(estimate_tokens, lines))
    return [line for line, total in zip(lines, spent, strict=True) if total <= tokens]
