"""The base install, imitated by hiding every extra's modules from the processes under test."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from command import reflect
from foreign_bags import START, Form, toy_readings, write_bag

from reflect_ros.launching.graph import MONITOR, describe
from reflect_ros.model.extras import EXTRAS
from reflect_ros.model.sensors import SafetySample

ROOT = Path(__file__).parents[2]
MODULES = [module for modules in EXTRAS.values() for module in modules]
ADDRESS = "robot_ip:=127.0.0.1"


@pytest.fixture
def base_install(tmp_path, monkeypatch):
    hide = f"import sys; sys.modules.update(dict.fromkeys({MODULES}))"
    (tmp_path / "sitecustomize.py").write_text(hide)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


def python(*arguments):
    command = [sys.executable, "-P", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("command", "extras", "package"),
    [
        ("cli demo", "sim", "mujoco"),
        ("cli import-robofail episode bag", "robofail", "'zarr>=2.18,<3'"),
        ("cli batch . --scheduler tcp://127.0.0.1:1", "cluster", "distributed"),
        ("cli bench sim", "sim", "mujoco"),
        ("cli bench steps", "sim", "mujoco"),
        ("cli bench sight --data .", "robofail", "imagecodecs"),
        ("cli bench speed --data .", "bench,sim,robofail", "psutil"),
        ("cli launch sim", "sim", "mujoco"),
        (f"cli launch ur5e {ADDRESS} microphone:=true", "ur5e,microphone", "ur-rtde"),
        (f"cli launch ur5e {ADDRESS} driver:=true execute:=true", "ur5e", "ur-rtde"),
        ("sim.teaching config", "sim", "mujoco"),
        ("nodes.sim_cell", "sim", "mujoco"),
        ("nodes.microphone", "microphone", "sounddevice"),
        (f"nodes.ur5e_bridge --ros-args -p {ADDRESS}", "ur5e", "ur-rtde"),
        (f"nodes.ur5e_skill_server --ros-args -p {ADDRESS}", "ur5e", "ur-rtde"),
    ],
)
def test_what_lacks_its_extra_says_in_one_line_what_to_install(
    base_install, command, extras, package
):
    done = python("-m", *f"reflect_ros.{command}".split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert f"needs reflect_ros[{extras}]: pip install " in done.stderr
    assert package in done.stderr


def test_watching_a_cell_needs_no_extra(base_install, monkeypatch):
    modules = [f"nodes.{name}" for name in (*MONITOR, "bag_player", "ur5e_bridge")]
    imports = ", ".join(f"reflect_ros.{name}" for name in (*modules, "client", "doctor.senses"))
    done = python("-c", f"import {imports}")
    assert done.returncode == 0, done.stderr
    for module in MODULES:
        monkeypatch.setitem(sys.modules, module, None)
    beside_driver = describe("ur5e", {"robot_ip": "127.0.0.1", "driver": "true"})
    assert [process.name for process in beside_driver] == [*MONITOR, "ur5e_bridge"]


def test_explaining_and_a_local_batch_need_no_extra(base_install, tmp_path):
    readings = [*toy_readings(3), SafetySample(START + 1, 3)]
    (tmp_path / "bags").mkdir()
    bag = write_bag(tmp_path / "bags" / "run", readings, Form("db3"))
    (tmp_path / "task.yaml").write_text("success: mug is inside sink\nplan: [pick up mug]")
    (tmp_path / "cell.yaml").write_text("llm: {enabled: false}")
    options = ("--task", "task.yaml", "--config", "cell.yaml")

    explained = reflect("explain", bag, *options, "--json")
    assert explained.returncode == 0, explained.stderr
    assert json.loads(explained.stdout)["failure"]["cause"] == "safety_stop"
    batch = reflect("batch", "bags", *options)
    assert "1  safety_stop at step 1: run" in batch.stdout, batch.stdout + batch.stderr


def test_the_requirements_file_and_the_extra_all_hold_every_feature():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    declared = setuptools["dynamic"]["optional-dependencies"]
    files = {extra: f"requirements/{extra}.txt" for extra in EXTRAS}
    assert {extra: declared[extra]["file"] for extra in EXTRAS} == {
        extra: [file] for extra, file in files.items()
    }
    assert declared["all"]["file"] == [*files.values()]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    included = [line.removeprefix("-r ") for line in lines if not line.startswith("#")]
    assert included == ["requirements/base.txt", *files.values()]
