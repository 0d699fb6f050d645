"""`reflect import-robofail`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.cli.terminal import console, progress_bar
from reflect_ros.model.extras import require_extras


def run(
    episode: Annotated[Path, typer.Argument(help="A folder under the data set's real_data.")],
    bag: Annotated[Path, typer.Argument(help="The rosbag2 folder to create.")],
    camera_pose: Annotated[
        bool, typer.Option(help="Include the camera pose, fitted to one episode, on /tf_static.")
    ] = True,
) -> None:
    """Turn a real RoboFail episode into a rosbag2, with its task.yaml inside."""
    require_extras("importing RoboFail", "robofail")

    from reflect_ros.bags.robofail import CAMERA_POSE, import_episode
    from reflect_ros.model.geometry import to_transform
    from reflect_ros.recording.task_file import TASK_FILE

    pose = to_transform(CAMERA_POSE) if camera_pose else None
    with progress_bar("Importing") as on_progress:
        task_file = import_episode(episode, bag, pose, on_progress)
    (bag / TASK_FILE).write_bytes(task_file.as_yaml())
    console.print(f"Wrote {bag}. Next: reflect explain {shlex.quote(str(bag))}")
