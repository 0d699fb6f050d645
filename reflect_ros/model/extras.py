"""The optional parts of the install, and the error for one that is missing."""

import shlex
from importlib.util import find_spec

from reflect_ros.model.errors import InputError
from reflect_ros.model.files.share import share_path

EXTRAS = {
    "sim": ("mujoco",),
    "cluster": ("distributed",),
    "ur5e": ("rtde_receive", "rtde_control", "dashboard_client"),
    "microphone": ("sounddevice",),
    "robofail": ("zarr", "imagecodecs"),
    "bench": ("psutil",),
}
"""The modules that we import from each extra. Its packages are in requirements/<extra>.txt."""


def require_extras(feature: str, *extras: str) -> None:
    """Raises InputError, saying what to install, if any is missing. It imports none of them."""
    if missing := [extra for extra in extras if not all(map(find_spec, EXTRAS[extra]))]:
        # The packages are named, since pip knows nothing of a reflect_ros that colcon built.
        packages = [line for extra in missing for line in _requirements(extra)]
        raise InputError(
            f"{feature} needs reflect_ros[{','.join(missing)}]: pip install {shlex.join(packages)}"
        )


def _requirements(extra: str) -> list[str]:
    return share_path("requirements", f"{extra}.txt").read_text().split()
