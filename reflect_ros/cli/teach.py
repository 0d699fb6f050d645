"""`reflect teach`."""

from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.cli.terminal import console, show_list
from reflect_ros.model.errors import InputError


def run(
    source: Annotated[Path, typer.Argument(help="A folder of examples, or with --times a bag.")],
    times: Annotated[
        Path | None,
        typer.Option(help="A YAML file that says what shows and sounds when in the bag."),
    ] = None,
    config: Annotated[Path | None, typer.Option(help="The cell's settings.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder to add to. By default, the config's `taught`.")
    ] = None,
) -> None:
    """Learn objects, their states, and sounds, from a few examples of each."""
    from reflect_ros.model.settings import load_settings
    from reflect_ros.pipeline.teaching_examples import from_bag, from_folder

    settings = load_settings(config)
    folder = out or settings.taught
    if folder is None:
        raise InputError("Give --out, or a --config that sets `taught`, to keep what is learnt.")
    examples = from_bag(source, times, settings) if times else from_folder(source)

    from reflect_ros.audio.teaching import teach_sounds
    from reflect_ros.perception.teaching import teach_objects, teach_states

    if examples.objects:
        _show("Objects", teach_objects(examples.objects, settings, folder))
    if examples.states:
        _show("States", teach_states(examples.states, folder))
    if examples.sounds:
        _show("Sounds", teach_sounds(examples.sounds, settings, folder))
    advice = "" if folder == settings.taught else " Set `taught` to that folder in the config."
    console.print(f"\nSaved in {folder}.{advice}")


def _show(title: str, counts: dict[str, int]) -> None:
    show_list(title, [f"{count:3}  {name}" for name, count in sorted(counts.items())])
