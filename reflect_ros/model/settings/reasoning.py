"""Settings of the LLM and of the skill library."""

from urllib.parse import urlsplit

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
)

from reflect_ros.model.settings.section import ConfigPath, ModelName, Section, folder_or_name


class LlmSettings(Section):
    enabled: bool = True
    """Off, the result rests on the evidence alone."""
    base_url: str | None = None
    """An OpenAI-compatible server, such as http://localhost:11434/v1. Unset, it runs here."""
    model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    """The server's name for it; without a server, a Llama-type model's hub name or folder."""
    key_variable: str = Field("REFLECT_LLM_KEY", pattern=r"^[A-Z][A-Z0-9_]*$")
    """The name of the environment variable that holds the server's key, if it needs one."""
    proxy_variable: str | None = Field(None, pattern=r"^\w+$")
    """The environment variable that names a proxy to the server. Unset, none is used."""
    vision: bool = False
    """Send keyframe pictures too. Needs a server whose model takes images."""
    timeout: PositiveFloat = 60.0
    """Seconds to wait for one answer."""
    retries: NonNegativeInt = 1
    """Further tries when the server is busy or cannot be reached."""
    context_tokens: int = Field(4096, ge=1024)
    """The model's context window. Prompts are cut to fit it."""
    thinking_tokens: NonNegativeInt = 0
    """Room added to each answer for a reasoning model's hidden thoughts; try 4000."""
    threads: PositiveInt | None = None
    """CPU threads of the model that runs here. Unset, it takes every core."""

    @field_validator("base_url")
    @classmethod
    def _is_plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("expected an address that starts with http:// or https://")
        if parts.username or parts.password or parts.query:
            raise ValueError("the address must hold no key: put it in the key_variable instead")
        return url

    @field_validator("model")
    @classmethod
    def _is_found_here(cls, model: str, info: ValidationInfo) -> str:
        return model if info.data.get("base_url") else folder_or_name(model, info)


class ReasoningSettings(Section):
    library: tuple[ConfigPath, ...] = ()
    """YAML files that add skills, kinds of object and states to the built-in library."""
    embedding_model: ModelName = "sentence-transformers/all-MiniLM-L6-v2"
    """Matches steps whose wording the library does not list."""
