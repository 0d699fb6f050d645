import csv
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from command import REFLECT, reflect
from foreign_bags import START, Form, cut_off, toy_readings, write_bag

from reflect_ros.model.sensors import SafetySample

TASK = "name: '=HYPERLINK(1)'\nsuccess: mug is inside sink\nplan: [pick up mug]"
PATIENCE = 180


@pytest.fixture(scope="module")
def stopped_bag(tmp_path_factory):
    """A protective stop needs no sight to be a failure."""
    readings = [*toy_readings(3), SafetySample(START + 1, 3)]
    return write_bag(tmp_path_factory.mktemp("bags") / "run", readings, Form("db3"))


@pytest.fixture
def arguments(tmp_path):
    (tmp_path / "task.yaml").write_text(TASK)
    (tmp_path / "cell.yaml").write_text("llm: {enabled: false}")
    options = {"--task": "task.yaml", "--config": "cell.yaml", "--out": "out"}
    pairs = ((option, tmp_path / name) for option, name in options.items())
    return ["batch", tmp_path / "bags", *(part for pair in pairs for part in pair)]


def rows(out):
    path = out / "results.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def until(is_so):
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_bad_bags_stop_nothing_and_a_second_run_carries_on(tmp_path, arguments, stopped_bag):
    bags, out = tmp_path / "bags", tmp_path / "out"
    for name in ("=1+1", "monday/run", "monday/cut"):
        shutil.copytree(stopped_bag, bags / name)
    cut_off(bags / "monday/cut", 0.95)
    (bags / "junk.mcap").write_bytes(b"junk")

    done = reflect(*arguments)
    assert done.returncode == 0, done.stderr
    assert "3  safety_stop at step 1: =1+1, monday/cut, monday/run" in done.stdout
    assert "junk.mcap: not a rosbag2" in done.stdout
    with (out / "results.csv").open(encoding="utf-8-sig") as file:
        table = [(row["bag"], row["task"], row["cause"]) for row in csv.DictReader(file)]
    assert table[:2] == [("'=1+1", "'=HYPERLINK(1)", "safety_stop"), ("junk.mcap", "", "")]
    assert 'href="episodes/monday/run/report.html"' in (out / "index.html").read_text()
    assert (out / "episodes/monday/run/report.html").is_file()

    first = rows(out)
    with (out / "results.jsonl").open("a") as file:
        file.write('{"bag": "torn')
    shutil.copytree(stopped_bag, bags / "tuesday")
    assert reflect(*arguments).returncode == 0
    assert rows(out)[:-1] == first
    assert (rows(out)[-1]["bag"], rows(out)[-1]["verdict"]) == ("tuesday", "failure")

    (tmp_path / "task.yaml").write_text("success: mug is clean")
    refused = reflect(*arguments)
    assert refused.returncode == 2 and "another task" in refused.stderr


def test_on_a_cluster_that_loses_a_worker_every_bag_has_one_result(
    tmp_path, arguments, stopped_bag
):
    names, out = [f"run-{number:02}" for number in range(12)], tmp_path / "out"
    for name in names:
        shutil.copytree(stopped_bag, tmp_path / "bags" / name)
    contact = tmp_path / "scheduler.json"
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}

    with ExitStack() as running:

        def start(*command):
            process = running.enter_context(subprocess.Popen(map(str, command), env=environment))
            running.callback(process.kill)
            return process

        dask = (sys.executable, "-m", "dask")
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        start(*dask, "scheduler", *local, "--port", "0", "--scheduler-file", contact)
        until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        workers = [
            start(*dask, "worker", address, *local, "--no-nanny", "--nthreads", "1") for _ in "ab"
        ]
        batch = start(*REFLECT, *arguments, "--scheduler", address)
        until(lambda: len(rows(out)) >= 2)
        workers[0].kill()
        assert len(rows(out)) < len(names)
        assert batch.wait(PATIENCE) == 0

    assert [(row["bag"], row["verdict"]) for row in rows(out)] == [(n, "failure") for n in names]
    assert sorted(folder.name for folder in (out / "episodes").iterdir()) == names
