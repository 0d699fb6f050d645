import pytest

from reflect_ros.benchmarks.simulation import benchmark
from reflect_ros.benchmarks.simulation.runner import Runner
from reflect_ros.model.errors import InputError
from reflect_ros.recording.episode import Episode
from reflect_ros.sim.config import sim_settings
from reflect_ros.sim.tasks import SCENARIOS


@pytest.mark.parametrize("pattern", ["make-tea", "("])
def test_a_pattern_must_choose_something(pattern):
    with pytest.raises(InputError, match=r"matches|regular expression"):
        benchmark.choose(False, pattern)


def test_an_interrupted_run_resumes_from_pixels_to_recovery(tmp_path, monkeypatch):
    ran, run = [], Runner.run
    monkeypatch.setattr(benchmark, "cache_path", lambda *parts: tmp_path / parts[-1])
    monkeypatch.setattr(benchmark.Benchmark, "_fingerprint", lambda *_: "same")
    monkeypatch.setattr(Runner, "run", lambda *given: ran.append(given[1].scenario) or run(*given))
    overrides = tmp_path / "no_llm.yaml"
    overrides.write_text("llm: {enabled: false}\n")
    scenarios = [SCENARIOS["unpack-lemon/missing_step"], SCENARIOS["unpack-lemon/success"]]
    bench = benchmark.Benchmark(scenarios, 0, sim_settings(overrides), out=tmp_path / "out")

    next(bench.rows())
    failed, succeeded = bench.rows()

    assert ran == scenarios
    assert failed["corrections"] == [["close drawer"]]
    assert failed["explanation"] and failed["localization"] and failed["correction"]
    assert (failed["final_verdict"], succeeded["verdict"]) == ("success", "success")
    stored = Episode.open(tmp_path / "out" / "unpack-lemon.missing_step").attempts()
    assert [attempt.diagnosis().verdict for attempt in stored] == ["failure", "success"]
    assert not list(tmp_path.glob("*.json"))
