"""Every setting, with its default. `config/ur5e.yaml` explains each."""

from pathlib import Path
from typing import Literal

from reflect_ros.model.files.yaml_file import read_yaml, validate
from reflect_ros.model.settings.audio import AudioSettings
from reflect_ros.model.settings.cell import CellSettings
from reflect_ros.model.settings.episodes import EpisodeSettings
from reflect_ros.model.settings.graph import (
    CameraSettings,
    ExecutionSettings,
    SummarySettings,
    TopicSettings,
)
from reflect_ros.model.settings.perception import PerceptionSettings
from reflect_ros.model.settings.reasoning import LlmSettings, ReasoningSettings
from reflect_ros.model.settings.robot import RobotSettings
from reflect_ros.model.settings.section import ConfigPath, Section


class Settings(Section):
    method: Literal["evidence", "paper"] = "evidence"
    taught: ConfigPath | None = None
    topics: TopicSettings = TopicSettings()
    camera: CameraSettings = CameraSettings()
    robot: RobotSettings = RobotSettings()
    cell: CellSettings = CellSettings()
    perception: PerceptionSettings = PerceptionSettings()
    audio: AudioSettings = AudioSettings()
    summary: SummarySettings = SummarySettings()
    reasoning: ReasoningSettings = ReasoningSettings()
    llm: LlmSettings = LlmSettings()
    execution: ExecutionSettings = ExecutionSettings()
    episodes: EpisodeSettings = EpisodeSettings()


def load_settings(path: Path | None) -> Settings:
    return validate(Settings, read_yaml(path), path) if path else Settings()
