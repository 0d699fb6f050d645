import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from command import REFLECT, reflect
from foreign_bags import CAMERAS, toy_readings, write_bag

EPISODE = Path(__file__).parents[1] / "recording" / "format_1"
DESIGN_FIELDS = {"verdict", "failure", "explanation", "evidence", "correction", "limits"}


@pytest.fixture
def no_llm(tmp_path):
    (tmp_path / "cell.yaml").write_text("llm: {enabled: false}")
    return "--config", tmp_path / "cell.yaml"


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_several_tasks_give_one_object_with_the_failure_on_top(tmp_path, no_llm):
    source = shutil.copytree(EPISODE, tmp_path / "source")
    shutil.copytree(EPISODE, source / "task-2")
    summary = source / "summary.json"
    summary.write_text(summary.read_text().replace("inside sink", "on top of table"))
    before = files(source)

    done = reflect("explain", source, "--json", "--out", tmp_path / "out", *no_llm)
    result = json.loads(done.stdout)
    assert done.returncode == 0 and result.keys() >= DESIGN_FIELDS
    assert [each["verdict"] for each in result["results"]] == ["success", "failure"]
    assert (result["verdict"], result["failure"]["cause"]) == ("failure", "misplaced")
    assert result["episode"] == str(tmp_path / "out" / "task-2")
    assert (tmp_path / "out" / "task-2" / "report.html").is_file()
    assert files(source) == before

    stored = files(tmp_path / "out")
    again = reflect("explain", source, "--out", tmp_path / "out", *no_llm)
    assert again.returncode == 2 and "never overwritten" in again.stderr
    assert files(tmp_path / "out") == stored


def test_of_two_runs_started_together_into_one_folder_one_is_refused(tmp_path, no_llm):
    """The first waits on a pipe for its captions, and so has written nothing yet."""
    os.mkfifo(pipe := tmp_path / "captions.txt")
    out = tmp_path / "out"
    with subprocess.Popen(map(str, (*REFLECT, "explain", pipe, "--out", out, *no_llm))) as first:
        with pipe.open("w") as captions:
            second = reflect("explain", EPISODE, "--out", out, *no_llm)
            captions.write("Goal: mug is clean\n00:01. Action: wash mug. Visual observation: mug.")
        assert first.wait() == 0
    assert second.returncode == 2 and "another run is writing" in second.stderr
    assert json.loads((out / "episode.json").read_text())["origin"] == pipe.as_uri()
    assert not list(out.glob(".*"))


def test_an_episode_that_was_killed_is_unknown_and_its_report_is_named(tmp_path, no_llm):
    source = shutil.copytree(EPISODE, tmp_path / "source")
    summary = json.loads((source / "summary.json").read_text())
    summary |= {"finished": False, "final_scene": None, "duration": 6}
    summary |= {"subgoals": summary["subgoals"][:1], "keyframes": summary["keyframes"][:2]}
    (source / "summary.json").write_text(json.dumps(summary))
    lines = reflect("explain", source, *no_llm).stdout.splitlines()
    assert lines[0] == "UNKNOWN"
    assert Path(lines[-1].removeprefix("Report: ")).is_file()


def test_an_episode_that_cannot_be_stored_is_still_answered(tmp_path):
    (tmp_path / "cell.yaml").write_text("llm: {enabled: false}\nepisodes: {folder: cell.yaml/x}")
    done = reflect("explain", EPISODE, "--json", "--config", tmp_path / "cell.yaml")
    result = json.loads(done.stdout)
    assert (result["verdict"], result["episode"]) == ("failure", None)
    assert any("could not be stored" in limit for limit in result["limits"])


@pytest.mark.parametrize(
    ("source", "task", "reason"),
    [
        ("absent", "success: a", "absent: no such file or folder"),
        ("bag", "success: a", "bag: no depth images"),
        ("bag", "success: [a", "task.yaml: line 1"),
    ],
)
def test_unusable_input_gets_one_line_before_any_heavy_import(tmp_path, source, task, reason):
    depth = CAMERAS["realsense"][1]
    write_bag(
        tmp_path / "bag", toy_readings(1), alter=lambda all: [m for m in all if m[1] != depth]
    )
    (tmp_path / "task.yaml").write_text(task)
    arguments = ("explain", source, "--task", "task.yaml", "--out", "out", "--json")
    command = [sys.executable, "-X", "importtime", *REFLECT[1:], *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    *imports, line = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert line.startswith(f"error: {reason}")
    assert all(entry.startswith("import time") for entry in imports)
    assert not {entry.split()[-1] for entry in imports} & {"cv2", "scipy", "torch", "openvino"}
    assert not (tmp_path / "out").exists()
