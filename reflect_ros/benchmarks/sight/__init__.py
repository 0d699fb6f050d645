"""`reflect bench sight`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.cli.terminal import progress_bar, stdout_to_stderr
from reflect_ros.model.errors import InputError
from reflect_ros.model.extras import require_extras

TABLE = """\
Tabletop, {scenes} scenes, boxes given
  Mask IoU                              {mask_iou:.3f}
  Relations F1                          {relations_f1:.3f}
  False "inside"                        {false_inside}
Still scene, {still_frames} noisy frames
  Keyframes                             {still_keyframes}
Real episodes: keyframes, and what the scene graph says after each of its changes"""


def run(
    data: Annotated[
        Path,
        typer.Option(envvar="REFLECT_TEST_DATA", help="The folder with tabletop/ and robofail/."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure masks and relations on real tabletops, and the steadiness of the scene graph."""
    require_extras("this benchmark", "robofail")
    if not (data / "tabletop" / "relations.json").is_file():
        raise InputError(f"{data} needs tabletop/relations.json")

    from reflect_ros.benchmarks.sight.real_episodes import episode_scores
    from reflect_ros.benchmarks.sight.tabletop import read_scenes, still_scores, tabletop_scores

    scenes = read_scenes(data / "tabletop")
    with stdout_to_stderr(), progress_bar("Looking") as on_progress:
        scores = tabletop_scores(scenes)
        scores |= still_scores(max(scenes, key=lambda scene: len(scene.boxes)))
        episodes = episode_scores(data / "robofail", on_progress)
    if as_json:
        print(json.dumps(scores | {"episodes": episodes}))
        return
    print(TABLE.format(**scores))
    for episode in episodes:
        print(f"  {episode['name']:38}{episode['keyframes']}")
        for change in episode["changes"]:
            print(f"    {change['time']:5.1f} s  {'; '.join(change['facts'])}")
