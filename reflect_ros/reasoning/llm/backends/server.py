"""The backend for any OpenAI-compatible server."""

import asyncio
import base64
import os
import re
from typing import Annotated, Any

import openai
from pydantic import BaseModel, Field, ValidationError

from reflect_ros.model.diagnosis import Exchange
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.request import (
    LlmDownError,
    LlmError,
    Request,
    estimate_tokens,
)
from reflect_ros.reasoning.llm.backends.transport import http_client

# Tokens for hidden reasoning, if the server has a reasoning model and llm.thinking_tokens is 0.
DEFAULT_THINKING_TOKENS = 4000
# Our estimate runs high, but never twice too high: a server that read less has cut the prompt.
LEAST_SHARE_READ = 0.45
# Shorter prompts are not checked: they fit any server, and it may not count tokens that it cached.
SMALLEST_WINDOW = 1024
CHAT = "/chat/completions"
OVERFLOW = "the prompt overflowed the server's context; lower llm.context_tokens"
_OVERFLOW_WORDS = re.compile(
    r"context[ _](length|size|window)|too (long|many tokens)|max_model_len"
)
_REASONING_WORDS = re.compile(r"max_tokens|temperature")

_Count = Annotated[int, Field(ge=0, lt=2**32)]


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None


class _Reply(BaseModel):
    """What we read of a chat completion. The openai package passes it on unchecked."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Server:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._is_reasoning_api = False

    def warm_up(self, instructions: str) -> None:
        """Nothing is sent until there is something to ask."""

    def complete(self, request: Request) -> Exchange:
        timeout = self._settings.timeout
        try:
            # The client's own timeout is for each read, so a slow stream never trips it.
            reply = asyncio.run(asyncio.wait_for(self._ask(request), timeout))
        except (TimeoutError, openai.APITimeoutError):
            raise LlmDownError(f"no answer within {timeout:g} s (llm.timeout)") from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None  # Servers quote the key in their errors.
        except (openai.OpenAIError, ValueError, RecursionError):
            raise LlmDownError(
                "the server at llm.base_url cannot be reached or understood"
            ) from None
        return self._read(request, reply)

    @property
    def _key(self) -> str:
        return os.environ.get(self._settings.key_variable, "").strip()

    async def _ask(self, request: Request) -> bytes:
        key = self._key or "none"
        async with openai.AsyncOpenAI(
            base_url=self._settings.base_url,
            api_key=key,
            http_client=http_client(self._settings, key),
            max_retries=self._settings.retries,
        ) as client:
            try:
                return await client.post(CHAT, body=self._body(request), cast_to=bytes)
            except openai.BadRequestError as error:
                text = error.message.casefold()
                wants_other_parameters = _REASONING_WORDS.search(
                    text
                ) and not _OVERFLOW_WORDS.search(text)
                if self._is_reasoning_api or not wants_other_parameters:
                    raise
            self._is_reasoning_api = True
            return await client.post(CHAT, body=self._body(request), cast_to=bytes)

    def _body(self, request: Request) -> dict[str, Any]:
        content: str | list[dict[str, Any]] = request.prompt
        if request.pictures:
            urls = (
                f"data:image/jpeg;base64,{base64.b64encode(p).decode()}" for p in request.pictures
            )
            images = ({"type": "image_url", "image_url": {"url": url}} for url in urls)
            content = [{"type": "text", "text": request.prompt}, *images]
        messages = [
            {"role": "system", "content": request.instructions},
            {"role": "user", "content": content},
        ]
        body: dict[str, Any] = {"model": self._settings.model, "messages": messages}
        thinking = self._settings.thinking_tokens
        if self._is_reasoning_api:
            body["max_completion_tokens"] = request.max_tokens + (
                thinking or DEFAULT_THINKING_TOKENS
            )
        else:  # Ollama ignores max_completion_tokens, and its temperature defaults to 1.
            body |= {"max_tokens": request.max_tokens + thinking, "temperature": 0}
        if request.schema:
            schema = {"name": "answer", "schema": request.schema, "strict": True}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _refusal(self, error: openai.APIStatusError) -> LlmError:
        status = error.status_code
        if status == 413 or _OVERFLOW_WORDS.search(error.message.casefold()):
            return LlmError(OVERFLOW)
        advice = {
            **dict.fromkeys(range(300, 400), "; redirects are not followed, so check llm.base_url"),
            400: "; it may not take llm.vision or structured output",
            401: f"; check the key in ${self._settings.key_variable}",
            404: "; check llm.model and llm.base_url",
        }
        return LlmDownError(f"the server answered with status {status}{advice.get(status, '')}")

    def _read(self, request: Request, body: bytes) -> Exchange:
        try:
            reply = _Reply.model_validate_json(body)
        except ValidationError:
            raise LlmError("the server's reply is not a chat completion") from None
        choice, usage = reply.choices[0], reply.usage or _Usage()
        text = (choice.message.content or "").rpartition("</think>")[2].strip()
        counts = usage.prompt_tokens or 0, usage.completion_tokens or 0
        exchange = request.exchange(
            text.replace(self._key, "[key]") if self._key else text, *counts
        )
        sent = estimate_tokens(exchange.prompt)
        if sent > SMALLEST_WINDOW and 0 < exchange.prompt_tokens < LEAST_SHARE_READ * sent:
            raise LlmError(OVERFLOW, exchange)
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise LlmError("the model refused to answer", exchange)
        if choice.finish_reason == "length":
            raise LlmError(
                "the answer was cut off; a reasoning model needs more llm.thinking_tokens", exchange
            )
        if not text:
            raise LlmError("the answer was empty", exchange)
        return exchange
