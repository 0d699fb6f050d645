import huggingface_hub
import pytest

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.files.weights import model_folder


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


@pytest.mark.parametrize("name", ["nobody/nothing", "not/a/models/name"])
def test_a_model_that_the_hub_does_not_give_is_unavailable(name):
    with pytest.raises(ModelUnavailableError, match=name):
        model_folder(name)


def test_a_bug_of_ours_is_not_a_failed_download(monkeypatch):
    with pytest.raises(TypeError):
        model_folder("nobody/nothing", files=None)
    download = huggingface_hub.snapshot_download
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda n, **_: download(n, typo=1))
    with pytest.raises(TypeError, match="typo"):
        model_folder("nobody/nothing")
