import pytest

from reflect_ros.benchmarks.simulation import benchmark
from reflect_ros.benchmarks.simulation.runner import Runner, TrialResult
from reflect_ros.benchmarks.simulation.scoring import report, score
from reflect_ros.model.diagnosis import Cause, Diagnosis, Failure, FailureKind, Verdict
from reflect_ros.model.errors import InputError
from reflect_ros.recording.episode import Episode
from reflect_ros.sim.config import sim_settings
from reflect_ros.sim.scripted_robot import Trial
from reflect_ros.sim.tasks import SCENARIOS


def row(name, diagnosis, reached=False):
    trial = Trial(SCENARIOS[name], SCENARIOS[name].setup, ())
    return score(TrialResult(trial, [(4.0, 8.0)], diagnoses=[diagnosis], reached=reached))


def failure(cause, time, text):
    return Diagnosis(Verdict.FAILURE, Failure(FailureKind.EXECUTION, cause, 1, time), text)


def test_scores_need_the_cause_the_culprit_and_the_time():
    name = "gather-fruit/wrong_object"
    results = report(
        [
            row(name, failure(Cause.WRONG_OBJECT, 5, "It took the orange, not the lemon."), True),
            row(name, failure(Cause.WRONG_OBJECT, 5, "It took the orange.")),
            row(name, failure(Cause.DROPPED, 9, "It took the orange, not the lemon."), True),
            row("gather-fruit/wrong_step", Diagnosis(Verdict.UNKNOWN)),
            row("gather-fruit/success", Diagnosis(Verdict.SUCCESS)),
            row("gather-fruit/success", Diagnosis(Verdict.UNKNOWN)),
        ]
    )
    measures = ("explanation", "localization", "correction", "false_alarms")
    assert [results[measure] for measure in measures] == [0.25, 0.5, 0.5, 0.5]
    assert results["by_kind"]["planning"] == {**dict.fromkeys(measures[:3], 0), "failures": 1}


def test_overrides_lie_over_the_cells_config(tmp_path):
    path = tmp_path / "overrides.yaml"
    path.write_text("taught: null\naudio: {threshold: 9}\n")
    settings = sim_settings(path)
    assert (settings.taught, settings.audio.threshold) == (None, 9)
    assert settings.audio.taught_model == sim_settings().audio.taught_model
    path.write_text("lm: {enabled: false}\n")
    with pytest.raises(InputError, match="lm: unknown name"):
        sim_settings(path)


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
