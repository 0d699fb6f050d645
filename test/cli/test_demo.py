import json

from command import reflect
from graph import NO_LLM

from reflect_ros.recording.files import new_folder


def test_the_launched_graph_explains_a_drop_and_recovers(tmp_path):
    overrides, out = tmp_path / "no_llm.yaml", tmp_path / "demo"
    overrides.write_text(json.dumps(NO_LLM))

    demo = reflect("demo", "--config", overrides, "--out", out)

    assert demo.returncode == 0, demo.stdout + demo.stderr + (out / "nodes.log").read_text()
    story = ["felt: slip", "FAILURE  dropped", "Approved.", "put apple in", "SUCCESS"]
    rest = demo.stdout
    for line in story:
        assert line in rest, demo.stdout
        rest = rest[rest.index(line) :]
    again = reflect(
        "explain", out / "bag", "--config", out / "cell.yaml", "--json", "--out", out / "x"
    )
    assert json.loads(again.stdout)["failure"]["cause"] == "dropped"


def test_a_folder_that_another_run_has_just_claimed_is_refused(tmp_path):
    with new_folder(tmp_path):
        demo = reflect("demo", "--out", tmp_path)
    assert demo.returncode == 2 and "another run is writing" in demo.stderr


def test_an_unknown_scenario_starts_nothing():
    demo = reflect("demo", "make-tea")
    assert (demo.returncode, demo.stdout) == (2, "")
    assert "make-tea" in demo.stderr
