"""Chooses the LLM backend that the settings name."""

from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.reasoning.llm.backends.local import LocalModel
from reflect_ros.reasoning.llm.backends.request import Backend


def open_backend(settings: LlmSettings) -> Backend:
    """The server at `base_url`, or else the embedded model. Nothing is loaded or sent yet."""
    if settings.base_url is None:
        return LocalModel(settings)
    # Imported late: the openai package is slow to load.
    from reflect_ros.reasoning.llm.backends.server import Server

    return Server(settings)
