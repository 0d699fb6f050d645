"""The subcommands of `reflect bench`."""

import typer

from reflect_ros.benchmarks import sight, simulation, sizes, sound, speed, steps, text

app = typer.Typer(add_completion=False)
app.command("text")(text.run)
app.command("sight")(sight.run)
app.command("sound")(sound.run)
app.command("sim")(simulation.run)
app.command("steps")(steps.run)
app.command("sizes")(sizes.run)
app.command("speed")(speed.run)
