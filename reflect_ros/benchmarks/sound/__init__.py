"""`reflect bench sound`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.cli.terminal import progress_bar
from reflect_ros.model.errors import InputError

TABLE = """\
Found at 10 dB over the noise  {segmentation_found:.1%} of {segmentation_cases} sounds
Events in noise alone          {false_events} in {noise_minutes} minutes
Named from five examples       {accuracy:.1%} ± {accuracy_deviation:.1%} ({recordings} recordings)
The same, streamed in noise    {accuracy_streamed:.1%}
Untaught kinds left unnamed    {untaught_refused:.1%}"""


def run(
    data: Annotated[
        Path, typer.Option(envvar="REFLECT_TEST_DATA", help="The folder that holds sounds/.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure how well sounds are found in noise, and named from five taught examples."""
    from reflect_ros.benchmarks.sound.scores import (
        EXAMPLES,
        embed_recordings,
        naming_scores,
        segmentation_scores,
    )
    from reflect_ros.model.settings.audio import AudioSettings

    singles = sorted(data.glob("sounds/reflect/*.ogg"))
    kinds = [sorted(folder.glob("*.ogg")) for folder in sorted(data.glob("sounds/kitchen20/*/"))]
    if not singles or len(kinds) < 2 or min(map(len, kinds)) <= EXAMPLES:
        raise InputError(
            f"{data} needs sounds/reflect/*.ogg, and sounds/kitchen20/KIND/*.ogg with more than "
            f"{EXAMPLES} recordings of each kind"
        )
    files = [file for kind in kinds for file in kind]
    recordings = []
    with progress_bar("Listening") as on_progress:
        for recording in embed_recordings(files, AudioSettings().taught_model):
            recordings.append(recording)
            on_progress(len(recordings) / len(files))
    scores = segmentation_scores(singles) | naming_scores(recordings)
    print(json.dumps(scores) if as_json else TABLE.format(**scores))
