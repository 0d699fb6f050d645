"""Keeps approval and goals on this computer, unless the user has chosen who may join."""

import os
from collections.abc import Mapping
from importlib import metadata

from reflect_ros.model.files.share import share_path

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
OLD_PROFILE, PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
CONFINED = (
    "These nodes look only for this computer and ROS_STATIC_PEERS. "
    f"To open them to the whole subnet, set {RANGE}=SYSTEM_DEFAULT."
)
# The upper range of ROS domains whose ports Linux leaves free, where no robot is likely to be.
PRIVATE_DOMAINS = range(215, 233)


def confinement(environ: Mapping[str, str] = os.environ) -> dict[str, str]:
    """The variables to set before rclpy starts. Empty if they are set, or not wanted."""
    if _is_chosen(environ):
        return {}
    middleware = environ.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp"
    profiles = {environ.get(name) for name in (OLD_PROFILE, PROFILE)}
    has_own_profile = profiles - {None, "", str(share_path("config", "fastdds.xml"))}
    if environ.get("ROS_STATIC_PEERS") or has_own_profile or "fastrtps" not in middleware:
        return {RANGE: "LOCALHOST"}
    return {
        # To a profile, LOCALHOST would add a transport that listens on every interface.
        RANGE: "SYSTEM_DEFAULT",
        "RMW_IMPLEMENTATION": middleware,
        "SKIP_DEFAULT_XML": "1",
        **dds_profile("fastdds_loopback.xml", environ),
    }


def use_private_domain() -> None:
    """Moves this process and its children to a private ROS domain, on localhost only."""
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_DOMAIN_ID"] = str(PRIVATE_DOMAINS[os.getpid() % len(PRIVATE_DOMAINS)])


def dds_profile(name: str, environ: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Fast DDS 2 reads only the old variable, and Fast DDS 3 warns of it."""
    distribution = environ.get("ROS_DISTRO")
    has_wheel = any(metadata.distributions(name="ros-fastdds"))
    is_new = distribution >= "kilted" if distribution else has_wheel
    variables = [PROFILE] if is_new else [PROFILE, OLD_PROFILE]
    return dict.fromkeys(variables, str(share_path("config", name)))


def _is_chosen(environ: Mapping[str, str]) -> bool:
    # Sourcing ROS 2 exports SUBNET by itself, along with these two.
    is_sourced = "ROS_VERSION" in environ or "ROS_DISTRO" in environ
    defaults = ("", "SUBNET") if is_sourced else ("",)
    # Permissive security falls back to none when a key is missing.
    security = (environ.get("ROS_SECURITY_ENABLE"), environ.get("ROS_SECURITY_STRATEGY"))
    has_server = environ.get("ROS_DISCOVERY_SERVER") or environ.get("ROS2_EASY_MODE")
    return (
        environ.get(RANGE, "") not in defaults
        or security == ("true", "Enforce")
        or bool(has_server)
    )
