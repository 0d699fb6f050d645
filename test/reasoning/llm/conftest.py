import threading
from http.server import ThreadingHTTPServer

import pytest
from reasoning.scripted_server import KEY, Scripted

from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.reasoner import Reasoner


@pytest.fixture
def server(monkeypatch):
    """Gives its replies in turn, then hangs."""
    monkeypatch.setenv("REFLECT_LLM_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.released = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"

        def reasoner(*replies, method="evidence", **llm):
            server.replies = list(replies)
            return Reasoner(Settings(method=method, llm={"base_url": server.url, **llm}))

        server.reasoner = reasoner
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()
