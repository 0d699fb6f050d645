"""`reflect launch`."""

import signal
from contextlib import suppress
from typing import Annotated

import typer

from reflect_ros.model.errors import InputError


def run(
    name: Annotated[str, typer.Argument(help="ur5e, replay or sim.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(help="name:=value, as for ros2 launch.")
    ] = None,
    show_args: Annotated[bool, typer.Option("--show-args", help="List the arguments.")] = False,
) -> None:
    """Start the node graph, where ROS 2 came from pip and has no `ros2 launch`."""
    from reflect_ros.launching.confinement import CONFINED
    from reflect_ros.launching.graph import LAUNCHES, describe
    from reflect_ros.launching.supervisor import Supervisor

    name = name.removesuffix(".launch.py")
    if show_args and name in LAUNCHES:
        for argument, field in LAUNCHES[name].model_fields.items():
            default = "" if field.is_required() else field.default
            print(f"{argument}:={default}\n    {field.description}")
        return
    if malformed := [argument for argument in arguments or () if ":=" not in argument]:
        raise InputError(f"{malformed[0]}: launch arguments have the form name:=value")
    processes = describe(name, dict(argument.split(":=", 1) for argument in arguments or ()))
    if any(process.confinement for process in processes):
        print(CONFINED, flush=True)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with Supervisor(processes) as supervisor, suppress(KeyboardInterrupt):
        supervisor.ended.wait()
    raise typer.Exit(supervisor.status)
