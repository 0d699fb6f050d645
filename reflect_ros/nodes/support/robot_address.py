"""The `robot_ip` argument of the nodes that connect to the UR controller."""

from reflect_ros.model.errors import InputError
from reflect_ros.nodes.support.base import ReflectNode


def robot_address(node: ReflectNode) -> str:
    if not (host := node.argument("robot_ip")):
        raise InputError(f"{node.get_name()} needs the controller's address, as robot_ip")
    return host
