"""An HTTP client that contacts only the configured server, and limits the size of replies."""

import os
import ssl
from functools import cache
from typing import Any

import openai

from reflect_ros.model.settings.reasoning import LlmSettings

MOST_BYTES = 1_000_000


def http_client(settings: LlmSettings, key: str) -> Any:
    """Follows no redirect, and no proxy that the settings do not name."""

    async def set_headers(request: Any) -> None:
        # The openai package adds headers from OPENAI_* variables, and some about this computer.
        request.headers.clear()
        request.headers.update(
            {
                "Host": request.url.netloc.decode(),
                "Authorization": f"Bearer {key}",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
                "Accept": "application/json",
                "Accept-Encoding": "identity",
                "User-Agent": "reflect_ros",
            }
        )

    return openai.DefaultAsyncHttpxClient(
        trust_env=False,
        follow_redirects=False,
        proxy=os.environ.get(settings.proxy_variable or "") or None,
        verify=_tls(),
        event_hooks={"request": [set_headers], "response": [_cut_short]},
    )


@cache
def _tls() -> ssl.SSLContext:
    """The system's authorities or those of SSL_CERT_FILE, which `trust_env` would switch off."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    return context


async def _cut_short(response: Any) -> None:
    """Truncates the body. An endless one would fill the memory long before the timeout."""
    body = bytearray()
    async for part in response.stream:
        body += part
        if len(body) > MOST_BYTES:
            break
    await response.stream.aclose()
    response.stream = type(response)(response.status_code, content=bytes(body)).stream
