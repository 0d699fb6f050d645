"""Checks that the models are at hand and that the LLM answers."""

from collections.abc import Iterator

from reflect_ros.doctor.sample import CheckResult, Level, Sample
from reflect_ros.model.files.weights import is_at_hand
from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.llm import PING, LlmError, open_backend


def models_in_use(settings: Settings) -> dict[str, str]:
    """Each model's name, by the setting that names it."""
    llm = settings.llm
    models = {
        "perception.detector": settings.perception.detector,
        "perception.state_model": settings.perception.state_model,
        "audio.clap_model": settings.audio.clap_model,
        "reasoning.embedding_model": settings.reasoning.embedding_model,
        "llm.model": llm.model if llm.enabled and not llm.base_url else None,
    }
    return {setting: name for setting, name in models.items() if name}


def check_models(_: Sample, settings: Settings) -> Iterator[CheckResult]:
    for setting, name in models_in_use(settings).items():
        if is_at_hand(name):
            yield CheckResult(Level.OK, setting, f"{name} is on disk")
        else:
            fix = f"Run `reflect download`, or set {setting} to a folder."
            yield CheckResult(Level.WARNING, setting, f"{name} has yet to be downloaded.", fix)
    if settings.taught and not any(settings.taught.rglob("*.npz")):
        fix = "Correct the path, which is relative to the config, or run `reflect teach`."
        yield CheckResult(Level.ERROR, "taught", f"Nothing is taught in {settings.taught}.", fix)
    if settings.llm.enabled and settings.llm.base_url:
        yield _check_server(settings)


def _check_server(settings: Settings) -> CheckResult:
    try:
        open_backend(settings.llm).complete(PING)
    except LlmError as error:
        fix = "Start the server or correct the llm settings; until then, results lack the LLM."
        return CheckResult(Level.ERROR, "llm.base_url", str(error), fix)
    return CheckResult(Level.OK, "llm.base_url", f"{settings.llm.model} answers")
