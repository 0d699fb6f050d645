"""Writes the simulated cell's settings and its taught folder."""

import shutil
import tempfile
from pathlib import Path

from ruamel.yaml import YAML

from reflect_ros.audio.teaching import teach_sounds
from reflect_ros.model.settings import Settings
from reflect_ros.perception.teaching import teach_objects, teach_states
from reflect_ros.sim.cell_settings import cell_settings
from reflect_ros.sim.teaching.examples import (
    PICTURES,
    RECORDINGS,
    labelled_picture,
    labelled_sounds,
    state_crops,
)

SOUND_MODEL = "openai/whisper-tiny"
TAUGHT = "sim_taught"
HEADER = "# The simulated cell, written by `python -m reflect_ros.sim.teaching config`.\n"


def write_config(folder: Path) -> None:
    config = {
        "taught": TAUGHT,
        "perception": {"state_model": None},
        "audio": {"taught_model": SOUND_MODEL, "clap_model": None},
        "cell": cell_settings().model_dump(mode="json", exclude_defaults=True),
    }
    settings = Settings.model_validate(config)
    pictures = [labelled_picture(number) for number in range(PICTURES)]
    with tempfile.TemporaryDirectory() as scratch:
        objects = [(frame.color, list(boxes.items())) for frame, boxes, _ in pictures]
        print(teach_objects(objects, settings, Path(scratch)))
        crops = (crop for picture in pictures for crop in state_crops(*picture, settings))
        print(teach_states(crops, Path(scratch)))
        clips = (clip for number in range(RECORDINGS) for clip in labelled_sounds(number))
        print(teach_sounds(clips, settings, Path(scratch)))
        Path(scratch).chmod(0o755)
        shutil.copytree(scratch, folder / TAUGHT, dirs_exist_ok=True)
    yaml = YAML(typ="safe")
    yaml.default_flow_style = None
    with (folder / "sim.yaml").open("w") as file:
        file.write(HEADER)
        yaml.dump(config, file)
