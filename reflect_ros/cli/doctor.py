"""`reflect doctor`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from reflect_ros.cli.terminal import console

STYLES = {"ok": "green", "warning": "yellow", "error": "bold red"}


def run(
    bag: Annotated[
        Path | None, typer.Argument(help="A rosbag2; without it, the live cell.")
    ] = None,
    config: Annotated[Path | None, typer.Option(help="The cell's settings.")] = None,
) -> None:
    """Check topics, clocks, transforms, sensors and models. Exit status 1 means an error."""
    from reflect_ros.doctor.agreement import check_agreement
    from reflect_ros.doctor.models import check_models
    from reflect_ros.doctor.readings import recorded_readings, sampled_readings
    from reflect_ros.doctor.sample import Level, sample_bag
    from reflect_ros.doctor.senses import check_camera, check_joints, check_microphone
    from reflect_ros.doctor.streams import check_streams
    from reflect_ros.model.settings import load_settings

    settings = load_settings(config)
    if bag:
        sample, readings = sample_bag(bag, settings), recorded_readings(bag, settings)
    else:
        from reflect_ros.nodes.support.sampling import sample_live

        sample = sample_live(settings)
        readings = sampled_readings(sample, settings)
    checks = (check_streams, check_camera, check_joints, check_microphone, check_models)
    findings = [*sample.findings, *(each for check in checks for each in check(sample, settings))]
    findings += check_agreement(readings, settings)
    for finding in sorted(findings, key=lambda finding: list(Level).index(finding.level)):
        level = (f"{finding.level:8}", STYLES[finding.level])
        console.print(Text.assemble(level, (finding.subject, "bold"), f": {finding.text}"))
        if finding.fix:
            console.print(f"{'':8}Fix: {finding.fix}")
    raise typer.Exit(any(finding.level is Level.ERROR for finding in findings))
