import sys
from pathlib import Path

import typer

from reflect_ros.model.errors import UNUSABLE_INPUT, InputError
from reflect_ros.model.extras import require_extras


def teach(folder: Path) -> None:
    """Write sim.yaml and sim_taught/ into FOLDER."""
    try:
        require_extras("the simulator", "sim")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(UNUSABLE_INPUT)

    from reflect_ros.sim.teaching.taught_config import write_config

    write_config(folder)


typer.run(teach)
