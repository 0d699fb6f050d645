import pytest

from reflect_ros.model.errors import InputError
from reflect_ros.sim.config import sim_settings


def test_overrides_lie_over_the_cells_config(tmp_path):
    path = tmp_path / "overrides.yaml"
    path.write_text("taught: null\naudio: {threshold: 9}\n")
    settings = sim_settings(path)
    assert (settings.taught, settings.audio.threshold) == (None, 9)
    assert settings.audio.taught_model == sim_settings().audio.taught_model
    path.write_text("lm: {enabled: false}\n")
    with pytest.raises(InputError, match="lm: unknown name"):
        sim_settings(path)
