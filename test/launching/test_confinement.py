from xml.etree import ElementTree

import pytest

from reflect_ros.launching.confinement import OLD_PROFILE, PROFILE, RANGE, confinement
from reflect_ros.launching.graph import describe
from reflect_ros.nodes.support.sampling import DISCOVERY_SECONDS
from reflect_ros.nodes.support.source_guard import DISCOVERY

SOURCED = {RANGE: "SUBNET", "ROS_VERSION": "2", "ROS_DISTRO": "kilted"}


@pytest.mark.parametrize(
    "environ",
    [{}, SOURCED, SOURCED | {"ROS_SECURITY_ENABLE": "true", "ROS_SECURITY_STRATEGY": "Permissive"}],
)
def test_where_nothing_was_chosen_dds_listens_on_loopback_alone(environ):
    confined = confinement(environ)
    assert confined[PROFILE].endswith("fastdds_loopback.xml")
    assert confinement(environ | confined) == {}


def test_a_confined_node_announces_itself_while_the_doctor_or_a_simulation_still_looks():
    period = ElementTree.parse(confinement({})[PROFILE]).find(".//{*}leaseAnnouncement")
    seconds = int(period.findtext("{*}sec")) + int(period.findtext("{*}nanosec")) / 1e9
    assert 2 * seconds <= min(DISCOVERY, DISCOVERY_SECONDS)


def test_jazzy_is_given_the_profile_under_the_name_that_it_reads():
    assert confinement(SOURCED | {"ROS_DISTRO": "jazzy"})[OLD_PROFILE].endswith("loopback.xml")


@pytest.mark.parametrize(
    "own",
    [
        {"ROS_STATIC_PEERS": "192.0.2.2"},
        {OLD_PROFILE: "mine.xml"},
        {"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"},
    ],
)
def test_the_users_peers_profile_and_middleware_stand_but_do_not_open_the_subnet(own):
    assert confinement(SOURCED | own) == {RANGE: "LOCALHOST"}


@pytest.mark.parametrize(
    "environ",
    [
        {RANGE: "SUBNET"},
        SOURCED | {RANGE: "SYSTEM_DEFAULT"},
        SOURCED | {RANGE: "LOCALHOST"},
        SOURCED | {"ROS_DISCOVERY_SERVER": "192.0.2.2:11811"},
        SOURCED | {"ROS_SECURITY_ENABLE": "true", "ROS_SECURITY_STRATEGY": "Enforce"},
    ],
)
def test_the_users_choice_stands(environ):
    assert confinement(environ) == {}


@pytest.mark.parametrize("execute", [True, False])
def test_a_launch_is_confined_whole_and_only_if_it_can_move(monkeypatch, execute):
    monkeypatch.delenv(RANGE)
    processes = describe("ur5e", {"robot_ip": "127.0.0.1", "execute": str(execute)})
    assert {RANGE in process.environment() for process in processes} == {execute}
