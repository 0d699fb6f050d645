from command import reflect


def test_the_benchmarks_are_imported_only_by_their_command(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    overview, bench = reflect("--help"), reflect("bench", "--help")
    assert "Measure accuracy and speed." in overview.stdout
    assert "reflect_ros.cli.bench" in overview.stderr
    assert "reflect_ros.benchmarks" not in overview.stderr
    assert "reflect_ros.benchmarks" in bench.stderr
    for name in ("text", "sight", "sound", "sim", "steps", "sizes", "speed"):
        assert f" {name} " in bench.stdout
