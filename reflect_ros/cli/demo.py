"""`reflect demo`."""

import shlex
import signal
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.cli.terminal import console
from reflect_ros.model.extras import require_extras


def run(
    context: typer.Context,
    scenario: Annotated[str | None, typer.Argument(help="Such as boil-water/occupied.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Varies the kitchen.")] = 0,
    config: Annotated[
        Path | None, typer.Option(help="Settings to lay over those of config/sim.yaml.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A new folder for the bag and the log.")] = None,
    list_all: Annotated[bool, typer.Option("--list", help="Name the scenarios.")] = False,
) -> None:
    """Watch a simulated UR5e fail, learn why, and recover. Exits 0 if the goal is confirmed."""
    require_extras("the demo", "sim")

    from reflect_ros.launching.confinement import use_private_domain
    from reflect_ros.recording.files import new_folder
    from reflect_ros.sim.config import sim_settings
    from reflect_ros.sim.tasks import DEMO, SCENARIOS, find_scenario

    if list_all:
        print("\n".join(SCENARIOS))
        return
    chosen = find_scenario(scenario or DEMO)
    settings = sim_settings(config)
    folder = out or Path(tempfile.mkdtemp(prefix="reflect_demo_"))
    context.with_resource(new_folder(folder))
    use_private_domain()
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)

    from reflect_ros.cli.demo_narrator import Narrator
    from reflect_ros.launching.graph import describe
    from reflect_ros.launching.supervisor import Supervisor
    from reflect_ros.nodes.support import BackgroundNode

    bag, log_path, config = folder / "bag", folder / "nodes.log", folder / "cell.yaml"
    config.write_text(settings.model_dump_json(indent=2, exclude_defaults=True))
    arguments = {"scenario": chosen.name, "seed": seed, "config": config, "bag": bag}
    processes = describe("sim", {name: str(value) for name, value in arguments.items()})
    console.print(f"Starting the nodes; the first run downloads their models. Log: {log_path}")
    with BackgroundNode("demo") as background, log_path.open("w", buffering=1) as log:
        narrator = Narrator(background)
        with Supervisor(processes, log) as supervisor:
            confirmed = narrator.follow(supervisor)
    if bag.exists():
        console.print("\nThe first attempt was recorded. To explain it again:", style="dim")
        console.print(f"  reflect explain {shlex.join([str(bag), '--config', str(config)])}")
    raise typer.Exit(0 if confirmed else 1)
