"""`reflect download`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.cli.terminal import console


def run(config: Annotated[Path | None, typer.Option(help="The cell's settings.")] = None) -> None:
    """Fetch and convert the models now, so that no task waits for them or needs the internet."""
    from reflect_ros.audio import Listener
    from reflect_ros.doctor.models import models_in_use
    from reflect_ros.model.errors import ModelUnavailableError
    from reflect_ros.model.files.weights import is_at_hand, model_folder
    from reflect_ros.model.settings import load_settings
    from reflect_ros.perception.networks import CLIP_FILES
    from reflect_ros.perception.perceiver import Perceiver
    from reflect_ros.reasoning.reasoner import Reasoner

    settings = load_settings(config)
    for part in (Perceiver, Listener, Reasoner):
        part(settings).warm_up()
    # These two are otherwise fetched only when a task first needs them.
    with suppress(ModelUnavailableError):
        model_folder(settings.reasoning.embedding_model)
    if settings.perception.state_model:
        with suppress(ModelUnavailableError):
            model_folder(settings.perception.state_model, CLIP_FILES)
    missing = {key: name for key, name in models_in_use(settings).items() if not is_at_hand(name)}
    for setting, name in missing.items():
        console.print(f"{name} ({setting}) could not be downloaded.", style="red")
    if missing:
        raise typer.Exit(1)
    console.print("The models are ready.")
