import re

import pytest
from pydantic import BaseModel

from reflect_ros.model.errors import InputError
from reflect_ros.model.files.share import share_path
from reflect_ros.model.settings import Settings, load_settings

TEMPLATE = share_path("config", "ur5e.yaml")


def names(section):
    for name, field in section.model_fields.items():
        yield name
        if isinstance(field.default, BaseModel):
            yield from names(type(field.default))


def test_the_commented_file_holds_the_defaults():
    assert load_settings(TEMPLATE) == Settings()


def test_the_commented_file_mentions_every_setting():
    mentioned = set(re.findall(r"(\w+):", TEMPLATE.read_text()))
    assert set(names(Settings)) - mentioned == set()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("llm: {modle: x}", r"llm\.modle: unknown name"),
        ("robot: {tcp_offset: far}", r"robot\.tcp_offset: .*number"),
        ("robot: {tcp_offset: true}", r"robot\.tcp_offset: .*number"),
        ("camera: {pose: [1, 2, 3, 0, 0, 0, 0]}", r"camera\.pose: .*quaternion"),
        ("method: papr", "method: .*'paper'"),
        ("method: paper\nmethod: evidence", "line 2: .*duplicate"),
        ("perception: {detector: ./missing}", r"perception\.detector: .*not a folder"),
        ("- method", "name: value"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, complaint):
    (tmp_path / "cell.yaml").write_text(text)
    with pytest.raises(InputError, match=f"cell.yaml: .*{complaint}"):
        load_settings(tmp_path / "cell.yaml")


def test_a_section_with_every_line_commented_out_keeps_its_defaults(tmp_path):
    (tmp_path / "cell.yaml").write_text("llm:\n  # model: other\n")
    assert load_settings(tmp_path / "cell.yaml") == Settings()


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "cell.yaml").write_bytes("\ufefftaught: parts\r\n".encode())
    assert load_settings(tmp_path / "cell.yaml").taught == tmp_path / "parts"


def test_a_models_folder_is_relative_to_the_file_and_a_name_stays_a_name(tmp_path):
    (tmp_path / "models" / "own").mkdir(parents=True)
    text = "perception: {detector: models/own, state_model: lab/clip}\nllm: {model: models/own}"
    (tmp_path / "cell.yaml").write_text(text)
    settings = load_settings(tmp_path / "cell.yaml")
    assert settings.perception.detector == settings.llm.model == str(tmp_path / "models" / "own")
    assert settings.perception.state_model == "lab/clip"
