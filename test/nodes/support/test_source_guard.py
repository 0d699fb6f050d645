"""Nothing simulated reaches a live graph or the drivers' topics."""

import time

import pytest
from graph import NO_LLM, dropped, is_flowing, running
from std_msgs.msg import Empty

from reflect_ros.messages.channels import ROBOT_EVENTS
from reflect_ros.model.robot import RobotReport
from reflect_ros.nodes.support.channel_io import ChannelPublisher

EVERY_NODES = {"/diagnostics", "/rosout", "/parameter_events"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A simulation, what it offered and asked for, and the live graph that started after it."""
    sim_folder, live_folder = (tmp_path_factory.mktemp(name) for name in ("sim", "live"))
    with running(sim_folder, "sim", only={"sim_cell", "robot_events"}) as sim:
        sim.hear_from("sim_cell", "robot_events")
        sim.until(lambda: sim.node.count_subscribers("/reflect/sim/joint_states"))
        sim.until(lambda: sim.node.count_subscribers("/reflect/sim/clock"))
        topics = {topic for topic, _ in sim.node.get_topic_names_and_types()}
        with running(live_folder, "ur5e", only={"summarizer"}, settings=NO_LLM) as live:
            sim.until(sim.supervisor.ended.is_set)
            sim.supervisor.__exit__()
            yield sim, topics, live


def test_a_simulation_keeps_to_names_of_its_own_and_ends_when_a_live_graph_appears(shared):
    sim, topics, _ = shared
    assert {topic for topic in topics if not topic.startswith("/reflect/")} <= EVERY_NODES
    assert sim.supervisor.status == 2 and "set another ROS_DOMAIN_ID" in sim.log.read_text()


def test_a_replay_does_not_start_beside_a_live_graph(shared, tmp_path):
    with running(tmp_path, "replay", only={"robot_events"}, bag="unread") as replay:
        replay.until(lambda: "a live graph runs on ROS domain" in replay.log.read_text())


def test_a_live_node_takes_nothing_while_a_simulation_is_there(shared):
    *_, live = shared
    announcement = live.node.create_publisher(Empty, "/reflect/_sim", 1)
    publish = ChannelPublisher(live.node, ROBOT_EVENTS)

    def after_a_report():
        publish(RobotReport(time.time()))
        return live.hear_from("summarizer")["summarizer"]

    def is_dropped():
        status = after_a_report()
        assert not is_flowing(status, "RobotReport")
        return dropped(status, ROBOT_EVENTS.topic)

    live.retry(is_dropped)
    live.call(lambda: live.node.destroy_publisher(announcement))
    live.retry(lambda: after_a_report()["RobotReport rate"])
