"""The interface of an LLM backend: its request, its errors and token estimates."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

from reflect_ros.model.diagnosis import Exchange

# English takes about four characters a token, and captions, with their digits, fewer.
CHARACTERS_PER_TOKEN = 3
UNAVAILABLE = "The LLM is unavailable"
"""The start of the entry in `limits` when a diagnosis was made without the LLM."""


class LlmError(Exception):
    """One answer cannot be used. The message says why, and holds nothing that a server sent."""

    def __init__(self, reason: str, exchange: Exchange | None = None) -> None:
        super().__init__(reason)
        self.exchange = exchange


class LlmDownError(LlmError):
    """The backend cannot answer at all, so this diagnosis makes no more calls."""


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


PING = Request("ping", "Answer in one word.", "Say yes.", 20)
"""Checks that a server answers, without sending any of the user's data."""


class Backend(Protocol):
    def warm_up(self, instructions: str) -> None: ...

    def complete(self, request: Request) -> Exchange: ...


def estimate_tokens(text: str) -> int:
    return len(text) // CHARACTERS_PER_TOKEN + 1


def within_budget(lines: Sequence[str], tokens: int) -> list[str]:
    """The leading lines that fit."""
    spent = accumulate(map(estimate_tokens, lines))
    return [line for line, total in zip(lines, spent, strict=True) if total <= tokens]
