"""Counts and records the LLM calls of one diagnosis. A failed call only adds to `limits`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reflect_ros.model.diagnosis import Exchange
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.request import (
    UNAVAILABLE,
    Backend,
    LlmDownError,
    LlmError,
    Request,
    estimate_tokens,
)

# The most questions that one call asks.
MAX_FIELDS = 6
# Braces, quotes and the white space that models like to put between them.
_JSON_TOKENS_A_FIELD = 14
# The chat template, the instructions and the question, beside the captions.
_FIXED_TOKENS = 700
# Three times the average for English. A longer answer has ignored its token limit.
_MOST_CHARACTERS_A_TOKEN = 12


class Conversation:
    def __init__(self, backend: Backend | None, settings: LlmSettings, calls: float) -> None:
        self._backend = backend
        self.settings = settings
        self.calls_left = calls
        self.exchanges: list[Exchange] = []
        self.limits: list[str] = []

    @property
    def can_ask(self) -> bool:
        return self._backend is not None and self.calls_left > 0

    @property
    def caption_budget(self) -> int:
        """Tokens that a prompt may spend on captions."""
        return self.settings.context_tokens - _FIXED_TOKENS

    def ask(self, request: Request) -> str | None:
        """The answer, or None, with the reason in `limits`."""
        if self._backend is None or not self.can_ask:
            return None
        # Users' text must not be read as the chat template's own markers.
        request = replace(request, prompt=request.prompt.replace("<|", "< |"))
        size = estimate_tokens(request.instructions + request.prompt) + request.max_tokens
        if size > self.settings.context_tokens:
            self.reject(request.purpose, "the prompt does not fit llm.context_tokens")
            return None
        self.calls_left -= 1
        try:
            exchange, reason = self._backend.complete(request), None
        except LlmDownError as error:
            self._backend = None
            self.limits.append(f"{UNAVAILABLE} ({error}), so this rests on the evidence alone.")
            return None
        except LlmError as error:
            exchange, reason = error.exchange or request.exchange(""), str(error)
        if defect := _defect(
            exchange.answer, request
        ):  # It must not reach a message or a terminal.
            exchange, reason = replace(exchange, answer=""), reason or defect
        self.exchanges.append(exchange)
        if reason:
            self.reject(request.purpose, reason)
        return None if reason else exchange.answer

    def choose(
        self, purpose: str, instructions: str, prompt: str, options: Mapping[str, Sequence[str]]
    ) -> dict[str, str] | None:
        """Asks for a JSON object with one of the given options in each field."""
        schema: dict[str, object] = {
            "type": "object",
            "properties": {key: {"type": "string", "enum": list(v)} for key, v in options.items()},
            "required": list(options),
            "additionalProperties": False,
        }
        # Some servers enforce a schema without showing it to the model, and some ignore it.
        shape = json.dumps({key: " | ".join(values) for key, values in options.items()})
        longest = sum(estimate_tokens(key + max(v, key=len)) for key, v in options.items())
        tokens = longest + _JSON_TOKENS_A_FIELD * (len(options) + 1)
        answer = self.ask(
            Request(purpose, instructions, f"{prompt}\nAnswer in JSON: {shape}", tokens, schema)
        )
        if answer is None:
            return None
        try:
            fields = json.loads(answer.strip("`").removeprefix("json"))
            if all(fields[key] in values for key, values in options.items()):
                return {key: fields[key] for key in options}
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        self.reject(purpose, "it is not one of the choices")
        return None

    def reject(self, purpose: str, reason: str) -> None:
        self.limits.append(f"The LLM's {purpose} was not used: {reason}.")


def _defect(answer: str, request: Request) -> str | None:
    if len(answer) > _MOST_CHARACTERS_A_TOKEN * request.max_tokens:
        return "it is far longer than was asked for"
    return None if "".join(answer.split()).isprintable() else "it is not plain text"
