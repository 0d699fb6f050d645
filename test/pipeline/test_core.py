from sounds import RATE, knock, room

from reflect_ros.audio import labeller
from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.settings import Settings
from reflect_ros.pipeline.core import Pipeline


def test_a_sound_model_is_asked_for_once_for_all_recordings(monkeypatch):
    asked = []

    def missing(name, labels):
        asked.append(name)
        raise ModelUnavailableError(name)

    monkeypatch.setattr(labeller, "ClapLabeller", missing)
    pipeline = Pipeline(Settings())
    for _ in range(2):
        pipeline.reset()
        pipeline.feed(AudioChunk(0, room(3, {1: knock()})[:, None], RATE))
    assert len(asked) == 1
