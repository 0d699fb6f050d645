"""Loads config/sim.yaml, the settings for the simulated cell."""

from pathlib import Path
from typing import Any

from reflect_ros.model.files.share import share_path
from reflect_ros.model.files.yaml_file import read_yaml, validate
from reflect_ros.model.settings import Settings, load_settings

SIM_CONFIG = share_path("config", "sim.yaml")


def sim_settings(overrides: Path | None = None) -> Settings:
    """config/sim.yaml, with whatever a user's file sets laid over it."""
    settings = load_settings(SIM_CONFIG)
    if overrides is None:
        return settings
    return validate(Settings, _overlay(settings.model_dump(), read_yaml(overrides)), overrides)


def _overlay(base: Any, top: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(top, dict)):
        return top
    return base | {name: _overlay(base.get(name), value) for name, value in top.items()}
