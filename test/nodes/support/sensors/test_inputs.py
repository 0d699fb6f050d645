from functools import partial

import pytest
from graph import running
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from ros_messages import header
from sensor_msgs.msg import JointState

from reflect_ros.messages.channels import ROBOT_EVENTS, Source
from reflect_ros.model.kinematics import ARM_JOINTS

NAMES = [f"left_{joint}" for joint in ARM_JOINTS]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    with running(tmp_path_factory.mktemp("inputs"), "ur5e", only={"robot_events"}) as graph:
        yield graph


@pytest.fixture
def advertise(graph):
    """Gives publishers, and afterwards waits until the node has let go of their topics."""
    publishers = []

    def advertise(qos, topic="/joint_states"):
        publishers.append(graph.node.create_publisher(JointState, topic, qos))
        return publishers[-1]

    yield advertise
    for publisher in publishers:
        topic = publisher.topic_name
        graph.call(partial(graph.node.destroy_publisher, publisher))
        graph.until(lambda topic=topic: not graph.node.count_subscribers(topic))


@pytest.mark.parametrize("reliability", [ReliabilityPolicy.BEST_EFFORT, ReliabilityPolicy.RELIABLE])
@pytest.mark.parametrize(
    "durability", [DurabilityPolicy.VOLATILE, DurabilityPolicy.TRANSIENT_LOCAL]
)
def test_a_subscription_asks_for_what_the_publisher_offers(
    graph, advertise, reliability, durability
):
    reports = graph.collect(ROBOT_EVENTS)
    publisher = advertise(QoSProfile(depth=1, reliability=reliability, durability=durability))
    began = graph.now()

    def is_received():
        positions = [1, 2, 3, 4, 5, 6.0]
        publisher.publish(
            JointState(header=header(graph.now()), name=sorted(NAMES), position=positions)
        )
        return [report for report in reports if report.stamp > began and report.joints[0] == 3]

    assert graph.retry(is_received)[-1].joints == (3, 2, 1, 4, 5, 6)
    (asked,) = graph.until(lambda: graph.node.get_subscriptions_info_by_topic("/joint_states"))
    assert (asked.qos_profile.reliability, asked.qos_profile.durability) == (
        reliability,
        durability,
    )


def test_a_burst_of_joint_states_is_read_whole_and_in_order(graph, advertise):
    reports, publisher = graph.collect(ROBOT_EVENTS), advertise(500)

    def send(stamp, position):
        publisher.publish(JointState(header=header(stamp), name=NAMES, position=[position] * 6))

    graph.retry(lambda: send(graph.now(), -1.0) or any(r.joints[0] == -1 for r in reports))
    began = graph.now() + 0.1
    for number in range(300):
        send(began + number / 50, number / 100)
    graph.until(lambda: reports[-1].joints[0] == 2.99)
    assert [report.joints[0] for report in reports[-300:]] == [n / 100 for n in range(300)]


@pytest.mark.parametrize("source", [Source.REPLAY, Source.SIM])
def test_a_live_node_never_reads_a_replay_or_a_simulation(graph, advertise, source):
    topics = (f"{source.namespace}/joint_states", "/arm/joint_states")
    publishers = [advertise(1, topic) for topic in topics]
    graph.until(publishers[1].get_subscription_count)
    assert publishers[0].get_subscription_count() == 0
