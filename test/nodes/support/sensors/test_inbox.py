from reflect_ros.messages.pairing import ImagePair
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.nodes.support.sensors.inbox import IMAGE_BACKLOG, Inbox


def dropped(inbox, stamps):
    return sum(inbox.add_pair(ImagePair(stamp, None, None)) for stamp in stamps)


def test_frames_wait_out_a_pass_of_the_detector():
    inbox, stamps = Inbox(in_flight=0.0), [number / 30 for number in range(10)]
    assert dropped(inbox, stamps) == 0
    assert [inbox.take().stamp for _ in stamps] == stamps


def test_stamps_that_stand_still_do_not_fill_the_memory():
    assert dropped(Inbox(in_flight=0.0), [1.0] * 100) == 100 - IMAGE_BACKLOG


def test_a_backlog_is_dropped_except_for_the_last_image_of_a_step():
    inbox = Inbox(in_flight=0.0)
    for tenth in range(31):
        inbox.add_pair(ImagePair(tenth / 10, None, None))
        if tenth == 10:
            inbox.add_mark(TaskEvent(1.05, Mark.STEP_END))
    taken = [inbox.take().stamp for _ in range(3)]
    assert taken[:2] == [1.0, 1.05]
    assert taken[2] >= 2.5
