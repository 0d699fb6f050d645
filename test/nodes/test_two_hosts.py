"""The graph split over two network namespaces, which DDS takes for two computers."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from command import REFLECT
from graph import NO_LLM, PATIENCE
from live_cell import SETTINGS

from reflect_ros.launching.graph import Process, describe
from reflect_ros.launching.supervisor import Supervisor
from reflect_ros.nodes.support.source_guard import OPEN_EXPLAINER

ADDRESSES = {"cell": "192.0.2.1", "office": "192.0.2.2"}
PEERS = f"ROS_STATIC_PEERS={';'.join(ADDRESSES.values())}"
IN_THE_OFFICE = {"scene_graph", "explainer"}
EXECUTIVE = """
from live_cell import LiveCell, filmed
from reflect_ros import client as reflect
from reflect_ros.nodes.support.background_node import BackgroundNode

_, (start, opening, *_) = filmed("store-apple/success")
with BackgroundNode("drivers") as guest, LiveCell(guest) as cell:
    guest.wait_for(lambda: cell.is_heard, 240, "the graph")
    cell.show(start)
    with reflect.task(reflect.Task(success="drawer is open")) as task:
        with task.step("open drawer"):
            cell.show(opening)
    print(task.diagnosis.verdict)
"""
SOURCED = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_VERSION": "2"}
LOOKING = """
import sys
from reflect_ros.nodes.support.background_node import BackgroundNode

with BackgroundNode("looking") as guest:
    wanted = set(sys.argv[2:])
    def names():
        found = guest.node.get_service_names_and_types() + guest.node.get_topic_names_and_types()
        return {name for name, _ in found}
    guest.wait_for(lambda: wanted <= names(), float(sys.argv[1]), "them")
"""


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


@pytest.fixture
def hosts():
    """The command prefix that runs a program on each host."""
    names = {host: f"reflect-{host}-{os.getpid()}" for host in ADDRESSES}
    if not shutil.which("ip") or os.geteuid():
        pytest.skip("network namespaces need root and iproute2")
    with ExitStack() as stack:
        for name in names.values():
            ip("netns", "add", name)
            stack.callback(ip, "netns", "delete", name)
        peer = ("peer", "name", "wire", "netns", names["office"])
        ip("-n", names["cell"], "link", "add", "wire", "type", "veth", *peer)
        for host, name in names.items():
            ip("-n", name, "address", "add", f"{ADDRESSES[host]}/24", "dev", "wire")
            for link in ("lo", "wire"):
                ip("-n", name, "link", "set", link, "up")
        yield {host: ("ip", "netns", "exec", name, "env") for host, name in names.items()}


def test_images_marks_and_the_diagnosis_cross_between_hosts(hosts, tmp_path):
    hosts = {host: (*prefix, PEERS) for host, prefix in hosts.items()}
    (tmp_path / "cell.yaml").write_text(json.dumps(SETTINGS))
    processes = [
        replace(
            each, command=hosts["office" if each.name in IN_THE_OFFICE else "cell"] + each.command
        )
        for each in describe("ur5e", {"config": str(tmp_path / "cell.yaml")})
    ]
    with Supervisor(processes):
        command = [*hosts["cell"], sys.executable, "-c", EXECUTIVE]
        result = subprocess.run(
            command, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=600
        )
    assert result.stdout.split() == ["success"], result.stderr


def finds(prefix, timeout, *names):
    command = [*prefix, sys.executable, "-c", LOOKING, str(timeout), *names]
    return subprocess.run(command, capture_output=True).returncode == 0


def listening(prefix):
    """The addresses of a host's UDP sockets."""
    lines = subprocess.check_output([*prefix, "ss", "-Huln"], text=True).splitlines()
    return {line.split()[3].rpartition(":")[0] for line in lines}


@pytest.fixture
def moving(hosts, tmp_path, monkeypatch):
    """The nodes of execute:=true in a sourced shell, on a host where no robot answers."""
    for name, value in SOURCED.items():
        monkeypatch.setenv(name, value)
    (config := tmp_path / "cell.yaml").write_text(json.dumps(NO_LLM))
    launched = describe("ur5e", {"config": str(config), "robot_ip": "127.0.0.1", "execute": "true"})
    return {each.name: replace(each, command=hosts["cell"] + each.command) for each in launched}


def test_a_graph_that_can_move_is_out_of_another_computers_reach(hosts, moving):
    wanted = ("/reflect/correction", "/reflect/execute_skill/_action/send_goal")
    alone = replace(moving["ur5e_skill_server"], confinement={})
    approve = Process("approve", (*hosts["cell"], *REFLECT, "approve"))
    with Supervisor([moving["explainer"], alone, approve]):
        assert finds(hosts["cell"], PATIENCE, *wanted, "/reflect/explainer/get_parameters")
        assert listening(hosts["cell"]) == {"127.0.0.1"}
        assert not finds((*hosts["office"], PEERS), 1, "/reflect/correction")


def test_an_explainer_that_was_started_alone_shows_that_it_is_open(hosts, moving):
    with Supervisor([replace(moving["explainer"], confinement={})]):
        # The hosts share /dev/shm, and discovery often fails unless the cell starts first.
        assert finds(hosts["cell"], PATIENCE, OPEN_EXPLAINER)
        assert finds((*hosts["office"], PEERS), PATIENCE, OPEN_EXPLAINER)
