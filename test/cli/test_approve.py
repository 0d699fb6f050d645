from command import reflect

from reflect_ros.messages.channels import CORRECTION
from reflect_ros.model.diagnosis import Correction, CorrectionState
from reflect_ros.nodes.support.background_node import BackgroundNode
from reflect_ros.nodes.support.channel_io import ChannelPublisher


def test_a_running_plan_is_shown_and_the_service_is_not_called():
    with BackgroundNode("explainer") as guest:
        ChannelPublisher(guest.node, CORRECTION)(
            Correction("3fa85f64", (), CorrectionState.RUNNING)
        )
        done = reflect("approve")
    assert (done.returncode, done.stdout.strip()) == (1, "Plan 3fa85f64 is running.")
