"""A row is reused only while all that made it is unchanged."""

import errno
import json
import os
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from foreign_bags import START, Form, toy_readings, write_bag

from reflect_ros.batch import job as jobs
from reflect_ros.batch import provenance
from reflect_ros.batch.discovery import find_bags
from reflect_ros.batch.results_folder import STAGING, open_book
from reflect_ros.model.errors import InputError
from reflect_ros.model.files import weights
from reflect_ros.model.sensors import SafetySample
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.pipeline.offline import OfflineRun

EPISODE = Path(__file__).parents[1] / "recording" / "format_1"


def record(bag, mode=3):
    write_bag(bag, [*toy_readings(2), SafetySample(START + 1, mode)], Form("db3"))
    (bag / "task.yaml").write_text("{success: mug is inside sink, plan: [pick up mug]}")
    return bag


class Answering(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(b'{"choices": [{"message": {"content": "Yes."}}]}')


class Batch:
    def __init__(self, folder):
        self.folder, self.out, self.bag = folder, folder / "out", record(folder / "bags" / "run")
        for name in ("taught", "model"):
            (folder / name).mkdir()
        (folder / "library.yaml").write_text("{}")
        self.settings = Settings(
            taught=folder / "taught",
            reasoning={"library": [folder / "library.yaml"]},
            audio={"clap_model": str(folder / "model")},
            llm={"enabled": False},
        )

    def resume(self, judge=False):
        """The names of the bags that had to be judged."""
        job = jobs.Job(self.settings, None, self.out / STAGING)
        with open_book(self.out, self.folder / "bags", job) as book:
            undone = book.resume(find_bags(self.folder / "bags"))
            for bag in undone if judge else ():
                book.enter(job(bag))
        return [bag.name for bag in undone]

    def rows(self, name="results.jsonl"):
        return [json.loads(line) for line in (self.out / name).read_text().splitlines()]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    batch = Batch(tmp_path_factory.mktemp("batch"))
    assert batch.resume(judge=True) == ["run"]
    return batch, shutil.copytree(batch.folder, tmp_path_factory.mktemp("copy") / "batch")


@pytest.fixture
def batch(judged):
    """Restored from a copy, so every file is new and only the contents are the same."""
    batch, copy = judged
    shutil.rmtree(batch.folder)
    shutil.copytree(copy, batch.folder)
    assert batch.resume() == []
    return batch


def test_another_recording_of_the_same_size_and_date_is_judged(batch, tmp_path):
    file, (first,) = batch.bag / "run_0.db3", batch.rows()
    before = file.stat()
    file.write_bytes((record(tmp_path / "run", mode=1) / "run_0.db3").read_bytes())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    assert batch.resume(judge=True) == ["run"]
    assert first["failure"]["cause"] == "safety_stop"
    assert batch.rows()[0]["failure"] != first["failure"]
    assert batch.rows("superseded.jsonl") == [first]
    assert (batch.out / first["episode"] / "report.html").is_file()


@pytest.mark.parametrize(
    "name",
    [
        *("bags/run/task.yaml", "bags/run/metadata.yaml", "bags/run/run_0.db3-wal"),
        *("bags/run/run_1.db3", "library.yaml", "taught/objects.npz", "model/config.json"),
        "out/episodes/run/result.json",
    ],
)
def test_a_row_waits_aside_while_a_file_that_made_it_differs(batch, name):
    file, rows = batch.folder / name, batch.rows()
    was = file.read_bytes() if file.exists() else None
    file.write_text("edited")
    assert (batch.resume(), batch.rows()) == (["run"], [])
    file.write_bytes(was) if was else file.unlink()
    assert (batch.resume(), batch.rows("superseded.jsonl")) == ([], [])
    assert batch.rows()[0]["results"] == rows[0]["results"]


@pytest.mark.parametrize("name", ["taught/states/drawer.npz", "model/1_Pooling/config.json"])
def test_an_edit_in_a_linked_subfolder_makes_a_row_stale(batch, tmp_path, name):
    file = batch.folder / name
    file.parent.symlink_to(tmp_path)
    assert batch.resume() == []
    file.write_text("edited")
    assert batch.resume() == ["run"]


def test_other_code_or_another_revision_of_a_model_makes_a_row_stale(batch, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(provenance, "PACKAGE", tmp_path)
        patch.setattr(provenance, "_code_digest", provenance._code_digest.__wrapped__)
        assert batch.resume() == ["run"]
    assert batch.resume() == []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert batch.resume() == []  # As where only a cluster's workers have the models.
    weights.cache_path("models", batch.settings.perception.detector).symlink_to(tmp_path)
    assert batch.resume() == ["run"]


def test_a_renamed_bag_leaves_no_row_under_its_old_name(batch):
    batch.bag.rename(batch.bag.with_name("other"))
    assert batch.resume(judge=True) == ["other"]
    assert [row["bag"] for row in batch.rows()] == ["other"]


def test_a_report_that_was_deleted_or_lost_to_a_full_disk_is_made_again(batch, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (batch.out / "episodes/run/report.html").unlink()
    with monkeypatch.context() as patch:
        patch.setattr("reflect_ros.report.filing.write_report", full)
        assert batch.resume(judge=True) == ["run"]
    assert batch.resume(judge=True) == ["run"]
    assert (batch.out / batch.rows()[0]["episode"] / "report.html").is_file()


def test_a_bag_that_finishes_copying_while_it_is_judged_is_judged_whole(batch, monkeypatch):
    file, explain = batch.bag / "run_0.db3", OfflineRun.explain
    whole = file.read_bytes()

    def finishing(*arguments):
        yield from explain(*arguments)
        if file.stat().st_size < len(whole):
            file.write_bytes(whole)

    file.write_bytes(whole[: len(whole) * 3 // 4])
    monkeypatch.setattr(OfflineRun, "explain", finishing)
    assert batch.resume(judge=True) == ["run"]
    assert not any("cut off" in limit for limit in batch.rows()[0]["limits"])
    assert batch.resume() == []


def test_a_worker_that_outlives_a_batch_reads_an_edited_library(batch):
    (batch.folder / "library.yaml").write_text("skills: [")
    assert batch.resume(judge=True) == ["run"]
    assert "library.yaml" in batch.rows()[0]["error"]


def test_a_row_made_while_the_llm_server_was_down_is_redone_once_it_answers(batch, monkeypatch):
    shutil.rmtree(batch.out)
    with HTTPServer(("127.0.0.1", 0), Answering) as server:
        server.status = 503
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        llm = LlmSettings(base_url=f"http://127.0.0.1:{server.server_port}", retries=0)
        monkeypatch.setattr(batch, "settings", batch.settings.model_copy(update={"llm": llm}))
        assert (batch.resume(judge=True), batch.resume()) == (["run"], [])
        server.status = 200
        assert batch.resume() == ["run"]
        server.shutdown()


def test_a_second_batch_is_refused_while_one_runs(batch):
    job = jobs.Job(batch.settings, None, batch.out / STAGING)
    with open_book(batch.out, batch.folder / "bags", job), pytest.raises(InputError, match="anoth"):
        batch.resume()


def test_a_folder_of_the_first_version_resumes_and_keeps_all_that_it_held(batch):
    shutil.rmtree(batch.out)
    episode = shutil.copytree(EPISODE, batch.out / "episodes" / "run")
    result = {"verdict": "failure", "task": "put mug in sink", "episode": "episodes/run"}
    row = {"bag": "run", **result, "results": [result], "error": None, "bytes": 421888}
    (batch.out / "results.jsonl").write_text(f"{json.dumps(row)}\n")
    (batch.out / "batch.sha256").write_text("0" * 64)
    assert (batch.resume(judge=True), batch.resume()) == (["run"], [])
    assert batch.rows("superseded.jsonl") == [row]
    assert (episode / "summary.json").read_bytes() == (EPISODE / "summary.json").read_bytes()
