from reflect_ros.benchmarks.simulation.runner import TrialResult
from reflect_ros.benchmarks.simulation.scoring import report, score
from reflect_ros.model.diagnosis import Cause, Diagnosis, Failure, FailureKind, Verdict
from reflect_ros.sim.scripted_robot import SimTrial
from reflect_ros.sim.tasks import SCENARIOS


def row(name, diagnosis, reached=False):
    trial = SimTrial(SCENARIOS[name], SCENARIOS[name].setup, ())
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
